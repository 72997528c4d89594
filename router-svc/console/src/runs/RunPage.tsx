// One run: its steps as they happen, and then its report.

import { type Origin, originOf } from "../api/datasets";
import { hasEnded, stateOf } from "../api/runs";
import type { Run } from "../api/types";
import { useQuery } from "../lib/address";
import { path } from "../lib/paths";
import { useGet, useLoad } from "../lib/useLoad";
import { Downloads } from "../ui/Downloads";
import { chosenTab, Page, Panel, Tabs } from "../ui/Page";
import { ReportFrame } from "../ui/ReportFrame";
import { Await, LoadError } from "../ui/States";
import { t } from "../words";
import { RunActions } from "./RunActions";
import { RunFacts } from "./RunFacts";
import { FLAGGED_FILE, RunFlags } from "./RunFlags";
import { RunTrouble } from "./RunTrouble";
import { StateChip } from "./StateChip";
import { Steps } from "./Steps";

/** A step's progress comes with no event. */
const PROGRESS_MS = 2000;

export type RunProps = { run: Run; origin: Origin | undefined; reload: () => Promise<void> };

function Sections({ run, origin, reload }: RunProps) {
  const folder = path`v1/runs/${run.run_id}/files`;
  const tabs = [
    run.files.includes("report.html") && { id: "report", label: t("report") },
    { id: "steps", label: t("steps") },
    hasEnded(run) && run.files.includes(FLAGGED_FILE) && { id: "flags", label: t("flags") },
    run.files.length > 0 && { id: "downloads", label: t("downloads"), count: run.files.length },
  ];
  const tab = chosenTab(tabs, useQuery().tab);
  return (
    <>
      <RunTrouble run={run} origin={origin} reload={reload} />
      <Tabs tabs={tabs} chosen={tab} />
      {tab === "report" && <ReportFrame key={run.ended_at} url={`${folder}/report.html`} />}
      {tab === "steps" && (
        <>
          <Steps run={run} />
          <RunFacts run={run} origin={origin} />
        </>
      )}
      {tab === "flags" && <RunFlags run={run} origin={origin} />}
      {tab === "downloads" && (
        <Panel heading={t("downloads")}>
          <Downloads folder={folder} names={run.files} />
        </Panel>
      )}
    </>
  );
}

export function RunPage({ id }: { id: string }) {
  const loaded = useGet<Run>(path`v1/runs/${id}`, {
    after: (event) => event.run_id === id,
    everyMs: PROGRESS_MS,
    until: hasEnded,
  });
  const run = loaded.data;
  const pack = run?.decision.pack;
  const origin = useLoad(pack ?? "", async (signal) => (pack ? originOf(id, pack, signal) : undefined));
  const props = run && { run, origin: origin.data, reload: loaded.reload };
  return (
    <Page
      heading={run?.title ?? run?.query ?? t("oneRun")}
      parent={{ href: "#/runs", label: t("runs") }}
      badge={
        run && (
          <output>
            <StateChip state={stateOf(run)} />
          </output>
        )
      }
      summary={run?.title && run.query}
      actions={props && <RunActions {...props} />}
    >
      {loaded.error === undefined && <LoadError loaded={origin} />}
      <Await loaded={loaded}>{() => props && <Sections {...props} />}</Await>
    </Page>
  );
}
