// The log of who changed what, and backups.

import { download } from "../api/transfer";
import type { LoggedChange, Paged } from "../api/types";
import { useQuery } from "../lib/address";
import { moment } from "../lib/format";
import { withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { ActionButton } from "../ui/Button";
import { Chip } from "../ui/Chip";
import type { Option } from "../ui/Field";
import { FilterSelect, Pager, SearchBox, useListQuery } from "../ui/Filters";
import { Page, Panel } from "../ui/Page";
import { Await, Empty, NoMatch } from "../ui/States";
import { Table } from "../ui/Table";
import { t } from "../words";

const USUAL_DAYS = 7;

function ChangeTable({ changes }: { changes: LoggedChange[] }) {
  const outcome = ({ status }: LoggedChange) =>
    status < 400 ? <Chip tone="good">{t("done")}</Chip> : <Chip tone="bad">{t("refused")}</Chip>;
  return (
    <Table
      label={t("changes")}
      rows={changes}
      keyOf={(_, index) => index}
      columns={[
        {
          heading: t("request"),
          kind: "main",
          cell: ({ what, detail }) => (
            <>
              <code>{what}</code>
              <small>{detail}</small>
            </>
          ),
        },
        { heading: t("who"), kind: "short", cell: (change) => change.who },
        { heading: t("outcome"), kind: "short", cell: outcome },
        { heading: t("when"), kind: "short", cell: (change) => moment(change.at) },
      ]}
    />
  );
}

export function AdminPage() {
  const list = useListQuery();
  const { days } = useQuery();
  const loaded = useGet<Paged<LoggedChange>>(withQuery("v1/changes", { ...list, days }));
  const spans = [USUAL_DAYS, 30, 90].map(
    (count): Option => [count === USUAL_DAYS ? "" : String(count), t("lastDays", { count })],
  );
  const backUp = () =>
    download("v1/backup", `questline-${new Date().toISOString().slice(0, 10)}.tar`, "POST").then(loaded.reload);
  const filters = (
    <>
      <SearchBox label={t("search")} />
      <FilterSelect name="days" label={t("when")} options={spans} />
    </>
  );
  const empty = list.q ? <NoMatch /> : <Empty icon="admin" heading={t("noChanges")} />;
  return (
    <Page
      heading={t("admin")}
      actions={
        <ActionButton icon="download" work={backUp}>
          {t("downloadBackup")}
        </ActionButton>
      }
    >
      <Panel isFlush heading={t("changes")} actions={filters}>
        <Await loaded={loaded}>
          {({ total, items }) => (
            <>
              {total === 0 ? empty : <ChangeTable changes={items} />}
              <Pager total={total} />
            </>
          )}
        </Await>
      </Panel>
    </Page>
  );
}
