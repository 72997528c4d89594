import type { Batch, Paged } from "../api/types";
import { useQuery } from "../lib/address";
import { duration, moment, NOTHING, number } from "../lib/format";
import { path, withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { Chip } from "../ui/Chip";
import { FilterToggles, Pager, SearchBox, useListQuery } from "../ui/Filters";
import { Page, Panel } from "../ui/Page";
import { Await, Empty, NoMatch } from "../ui/States";
import { Table } from "../ui/Table";
import { t } from "../words";

/** A batch starts and ends with no event. */
export const BATCH_REFRESH_MS = 3000;

export function BatchChip({ batch: { not_ok } }: { batch: Batch }) {
  if (not_ok === null) return <Chip tone="waiting">{t("unfinished")}</Chip>;
  return not_ok > 0 ? (
    <Chip tone="caution">{t("notOkCount", { count: not_ok })}</Chip>
  ) : (
    <Chip tone="good">{t("allOk")}</Chip>
  );
}

export function BatchFilters() {
  return (
    <>
      <SearchBox label={t("search")} />
      <FilterToggles
        name="not_ok"
        label={t("state")}
        toggles={[
          { value: "", label: t("all") },
          { value: "true", label: t("state.not-ok") },
        ]}
      />
    </>
  );
}

function BatchTable({ batches }: { batches: Batch[] }) {
  return (
    <Table
      label={t("batches")}
      rows={batches}
      keyOf={(batch) => batch.name}
      columns={[
        {
          heading: t("batch"),
          kind: "main",
          cell: ({ name, source }) => (
            <>
              <a href={path`#/batches/${name}`}>{name}</a>
              <small>{source}</small>
            </>
          ),
        },
        { heading: t("state"), kind: "short", cell: (batch) => <BatchChip batch={batch} /> },
        { heading: t("jobs"), kind: "number", cell: ({ jobs }) => number(jobs) },
        { heading: t("started"), kind: "short", cell: (batch) => moment(batch.started_at) },
        {
          heading: t("took"),
          kind: "number",
          cell: ({ started_at, finished_at }) =>
            finished_at === null ? NOTHING : duration((finished_at - started_at) / 1000),
        },
      ]}
    />
  );
}

export function BatchesPage() {
  const list = useListQuery();
  const { not_ok } = useQuery();
  const loaded = useGet<Paged<Batch>>(withQuery("v1/batches", { ...list, not_ok }), { everyMs: BATCH_REFRESH_MS });
  const empty =
    list.q || not_ok ? (
      <NoMatch />
    ) : (
      <Empty icon="batches" heading={t("noBatches")} text={t("noBatchesHelp")}>
        <code>questline batch jobs.jsonl --out results --server {location.origin}</code>
      </Empty>
    );
  return (
    <Page heading={t("batches")}>
      <Panel isFlush actions={<BatchFilters />}>
        <Await loaded={loaded}>
          {({ total, items }) => (
            <>
              {total === 0 ? empty : <BatchTable batches={items} />}
              <Pager total={total} />
            </>
          )}
        </Await>
      </Panel>
    </Page>
  );
}
