import { may, session } from "../api/session";
import type { Dataset, Paged } from "../api/types";
import { bytes, moment } from "../lib/format";
import { path, withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { LinkButton } from "../ui/Button";
import { Pager, SearchBox, useListQuery } from "../ui/Filters";
import { Page, Panel } from "../ui/Page";
import { Await, Empty, NoMatch } from "../ui/States";
import { Table } from "../ui/Table";
import { labelOf, t } from "../words";
import { Samples } from "./Samples";

const NAMES_SHOWN = 3;
/** The look-up that needs no data. */
const DECODE = "decode";

function fileNames({ files }: Dataset): string {
  const names = files.slice(0, NAMES_SHOWN).map((file) => file.name);
  return files.length > NAMES_SHOWN ? `${names.join(", ")}, +${files.length - NAMES_SHOWN}` : names.join(", ");
}

function DatasetTable({ datasets }: { datasets: Dataset[] }) {
  return (
    <Table
      label={t("data")}
      rows={datasets}
      keyOf={(dataset) => dataset.id}
      columns={[
        {
          heading: t("name"),
          kind: "main",
          cell: ({ id, name, query }) => (
            <>
              <a href={path`#/data/${id}`}>{name}</a>
              <small>{query}</small>
            </>
          ),
        },
        { heading: t("pack"), kind: "short", cell: ({ pack }) => labelOf(pack) },
        { heading: t("files"), cell: fileNames },
        {
          heading: t("size"),
          kind: "number",
          cell: ({ files }) => bytes(files.reduce((sum, file) => sum + file.blob.size, 0)),
        },
        { heading: t("lastSaved"), kind: "short", cell: ({ saved_at }) => moment(saved_at) },
      ]}
    />
  );
}

export function DataPage() {
  const list = useListQuery();
  const loaded = useGet<Paged<Dataset>>(withQuery("v1/datasets", list));
  const decoder = session().packs.find((pack) => pack.inputs.some((input) => input.lookup && input.name === DECODE));
  const actions = may("submit") && (
    <>
      {decoder && (
        <LinkButton href={withQuery(path`#/lookup/${decoder.name}`, { input: DECODE })}>{labelOf(DECODE)}</LinkButton>
      )}
      <LinkButton href="#/new" kind="primary" icon="upload">
        {t("upload")}
      </LinkButton>
    </>
  );
  const empty = list.q ? <NoMatch /> : <Empty icon="data" heading={t("noData")} text={t("noDataHelp")} />;
  return (
    <Page heading={t("data")} summary={t("dataHelp")} actions={actions}>
      <Panel isFlush actions={<SearchBox label={t("searchData")} />}>
        <Await loaded={loaded}>
          {({ total, items }) => (
            <>
              {total === 0 ? empty : <DatasetTable datasets={items} />}
              <Pager total={total} />
            </>
          )}
        </Await>
      </Panel>
      {may("submit") && <Samples />}
    </Page>
  );
}
