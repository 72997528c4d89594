import { get } from "../api/client";
import { originOf } from "../api/datasets";
import type { Run } from "../api/types";
import { path } from "../lib/paths";
import { useLoad } from "../lib/useLoad";
import { Page } from "../ui/Page";
import { Await } from "../ui/States";
import { t } from "../words";
import { Workbench } from "./Workbench";

function FromRun({ runId }: { runId: string }) {
  const loaded = useLoad(runId, async (signal) => {
    const run = await get<Run>(path`v1/runs/${runId}`, signal);
    return originOf(runId, run.decision.pack, signal);
  });
  return <Await loaded={loaded}>{({ request, dataset }) => <Workbench start={request} dataset={dataset} />}</Await>;
}

/** With `runId`, it starts from what that run was asked. */
export function NewRunPage({ runId }: { runId: string | undefined }) {
  const parent = runId ? { href: path`#/runs/${runId}`, label: t("earlierRun") } : undefined;
  return (
    <Page heading={t("newRun")} parent={parent} summary={t("newRunHelp")}>
      {runId ? <FromRun runId={runId} /> : <Workbench start={{ query: "" }} />}
    </Page>
  );
}
