// One batch, with the order, ids and figures of its summary.csv.

import { hasStatus } from "../api/client";
import type { BatchRow, BatchPage as Rows } from "../api/types";
import { useQuery } from "../lib/address";
import { moment, NOTHING, number } from "../lib/format";
import { path, withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { RunList } from "../runs/RunList";
import { StateChip } from "../runs/StateChip";
import { LinkButton } from "../ui/Button";
import { Pager, useListQuery } from "../ui/Filters";
import { Notice } from "../ui/Notice";
import { Page, Panel } from "../ui/Page";
import { Await, NoMatch } from "../ui/States";
import { type Column, Table } from "../ui/Table";
import { labelOf, t, verdictOf } from "../words";
import { BATCH_REFRESH_MS, BatchChip, BatchFilters } from "./BatchesPage";

function figureColumn(name: string): Column<BatchRow> {
  const cell = ({ figures }: BatchRow) => (figures[name] === undefined ? NOTHING : number(figures[name]));
  return { heading: labelOf(name), kind: "number", sort: name, cell };
}

function Jobs({ page: { rows, columns, total } }: { page: Rows }) {
  const outcome = ({ error, verdict, change }: BatchRow) => (
    <div class="outcome">
      {error ?? verdictOf(verdict ?? NOTHING)}
      {change && <small>{change}</small>}
    </div>
  );
  return (
    <Panel isFlush actions={<BatchFilters />}>
      {total === 0 ? (
        <NoMatch />
      ) : (
        <Table
          label={t("jobs")}
          rows={rows}
          keyOf={(row) => row.id}
          columns={[
            {
              heading: t("job"),
              kind: "main",
              sort: "id",
              cell: ({ id, run_id }) => (run_id ? <a href={path`#/runs/${run_id}`}>{id}</a> : id),
            },
            { heading: t("game"), sort: "title", cell: (row) => row.title ?? NOTHING },
            { heading: t("state"), kind: "short", cell: (row) => <StateChip state={row.status} /> },
            { heading: t("outcome"), cell: outcome },
            ...columns.map(figureColumn),
          ]}
        />
      )}
      <Pager total={total} />
    </Panel>
  );
}

export function BatchPage({ name }: { name: string }) {
  const { sort, not_ok } = useQuery();
  const url = withQuery(path`v1/batches/${name}`, { ...useListQuery(), sort, not_ok });
  const loaded = useGet<Rows>(url, { everyMs: BATCH_REFRESH_MS, until: (page) => page.batch.finished_at !== null });
  const batch = loaded.data?.batch;
  const runs = (note: string) => (
    <>
      <Notice tone="info">{note}</Notice>
      <RunList batch={name} />
    </>
  );
  return (
    <Page
      heading={name}
      parent={{ href: "#/batches", label: t("batches") }}
      badge={batch && <BatchChip batch={batch} />}
      summary={batch && `${t("jobCount", { count: batch.jobs })} · ${batch.source} · ${moment(batch.started_at)}`}
      actions={
        batch?.finished_at && <LinkButton href={withQuery("#/runs", { batch: name })}>{t("itsRuns")}</LinkButton>
      }
    >
      {hasStatus(loaded.error, 404) ? (
        runs(t("batchHasNoSummary"))
      ) : (
        <Await loaded={loaded}>
          {(page) => (page.batch.finished_at === null ? runs(t("batchUnfinished")) : <Jobs page={page} />)}
        </Await>
      )}
    </Page>
  );
}
