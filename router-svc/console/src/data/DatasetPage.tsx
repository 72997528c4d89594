import { send } from "../api/client";
import { requestOf } from "../api/datasets";
import { may, packNamed } from "../api/session";
import type { Dataset } from "../api/types";
import { Workbench } from "../ask/Workbench";
import { go, useQuery } from "../lib/address";
import { bytes, moment } from "../lib/format";
import { path } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { WatchButton } from "../titles/WatchButton";
import { DeleteButton } from "../ui/Dialog";
import { chosenTab, Page, Panel, Tabs } from "../ui/Page";
import { Await } from "../ui/States";
import { Table } from "../ui/Table";
import { labelOf, t } from "../words";
import { DraftCheck } from "./DraftCheck";
import { Explorer } from "./Explorer";

function Files({ dataset }: { dataset: Dataset }) {
  return (
    <Panel isFlush heading={t("files")}>
      <Table
        label={t("files")}
        rows={dataset.files}
        keyOf={(_, index) => index}
        columns={[
          { heading: t("name"), kind: "main", cell: (file) => file.name },
          { heading: t("fileRole"), cell: (file) => labelOf(file.role) },
          { heading: t("size"), kind: "number", cell: (file) => bytes(file.blob.size) },
        ]}
      />
    </Panel>
  );
}

function Work({ dataset, reload }: { dataset: Dataset; reload: () => void }) {
  const pack = packNamed(dataset.pack);
  const revision = pack?.watching.revision;
  const tabs = [
    { id: "ask", label: t("ask") },
    Boolean(pack?.inputs.some((input) => input.lookup)) && { id: "explore", label: t("explore") },
    Boolean(revision) && { id: "draft", label: t("checkDraft") },
  ];
  const tab = chosenTab(tabs, useQuery().tab);
  return (
    <>
      {tabs.filter(Boolean).length > 1 && <Tabs tabs={tabs} chosen={tab} />}
      {tab === "ask" && <Workbench start={requestOf(dataset)} dataset={dataset} onSaved={reload} />}
      {tab === "explore" && pack && <Explorer pack={pack} dataset={dataset} />}
      {tab === "draft" && revision && <DraftCheck dataset={dataset} revision={revision} />}
    </>
  );
}

export function DatasetPage({ id }: { id: string }) {
  const url = path`v1/datasets/${id}`;
  const loaded = useGet<Dataset>(url);
  const dataset = loaded.data;
  const remove = () => send("DELETE", url).then(() => go("#/data"));
  const actions = dataset && may("admin") && (
    <>
      <WatchButton request={requestOf(dataset)} dataset={dataset} />
      <DeleteButton heading={t("deleteNamed", { name: dataset.name })} warning={t("deleteDataWarning")} work={remove}>
        {t("delete")}
      </DeleteButton>
    </>
  );
  const summary =
    dataset &&
    `${labelOf(dataset.pack)} · ${t("fileCount", { count: dataset.files.length })} · ${moment(dataset.saved_at)}`;
  return (
    <Page
      heading={dataset?.name ?? t("data")}
      parent={{ href: "#/data", label: t("data") }}
      summary={summary}
      actions={actions}
    >
      <Await loaded={loaded}>
        {(dataset) => (may("submit") ? <Work dataset={dataset} reload={loaded.reload} /> : <Files dataset={dataset} />)}
      </Await>
    </Page>
  );
}
