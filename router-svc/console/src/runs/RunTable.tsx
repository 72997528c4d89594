import { failureOf, stateOf } from "../api/runs";
import { packNamed } from "../api/session";
import type { Run } from "../api/types";
import { withoutFlags } from "../forms/controls";
import { duration, moment, NOTHING } from "../lib/format";
import { path } from "../lib/paths";
import { Table } from "../ui/Table";
import { labelOf, t, verdictOf } from "../words";
import { StateChip } from "./StateChip";

export type Selection = { chosen: string[]; setChosen: (ids: string[]) => void };

export function timeTaken(run: Run): string {
  return run.ended_at === null ? NOTHING : duration((run.ended_at - run.created_at) / 1000);
}

function Name({ run }: { run: Run }) {
  return (
    <>
      <a href={path`#/runs/${run.run_id}`}>{run.title ?? run.query}</a>
      <small class="clipped run-name">{run.title === null ? run.run_id : run.query}</small>
    </>
  );
}

function Outcome({ run }: { run: Run }) {
  const failure = failureOf(run);
  if (!failure) return <>{run.verdict ? verdictOf(run.verdict) : NOTHING}</>;
  return <span class="clipped">{withoutFlags(failure.message, packNamed(run.decision.pack))}</span>;
}

function Tick({ run, selection: { chosen, setChosen } }: { run: Run; selection: Selection }) {
  const others = chosen.filter((id) => id !== run.run_id);
  const toggle = (isOn: boolean) => setChosen(isOn ? [...others, run.run_id] : others);
  return (
    <input
      type="checkbox"
      aria-label={`${t("select")} ${run.title ?? run.run_id}`}
      checked={others.length < chosen.length}
      onChange={(event) => toggle(event.currentTarget.checked)}
    />
  );
}

export function RunTable({ runs, selection }: { runs: Run[]; selection: Selection | undefined }) {
  return (
    <Table
      label={t("runs")}
      rows={runs}
      keyOf={(run) => run.run_id}
      columns={[
        selection !== undefined && {
          heading: t("select"),
          kind: "controls",
          cell: (run) => <Tick run={run} selection={selection} />,
        },
        { heading: t("oneRun"), kind: "main", cell: (run) => <Name run={run} /> },
        { heading: t("state"), kind: "short", cell: (run) => <StateChip state={stateOf(run)} /> },
        { heading: t("outcome"), cell: (run) => <Outcome run={run} /> },
        { heading: t("pack"), kind: "short", cell: (run) => labelOf(run.decision.pack) },
        { heading: t("started"), kind: "short", cell: (run) => moment(run.created_at) },
        { heading: t("took"), kind: "number", cell: timeTaken },
      ]}
    />
  );
}
