import type { Run, Step } from "../api/types";
import { Panel } from "../ui/Page";
import { Table } from "../ui/Table";
import { labelOf, t } from "../words";
import { StateChip } from "./StateChip";

function Detail({ step: { progress, cached, failed_attempts, error } }: { step: Step }) {
  const notes = [
    progress?.stage,
    cached && t("fromCache"),
    failed_attempts > 0 && t("failedAttempts", { count: failed_attempts }),
    // A fault in the input is on top of the page, with links to its controls.
    error?.cause !== "bad_input" && error?.message,
  ];
  return (
    <>
      {progress && <progress value={progress.done} max={progress.total} aria-label={progress.stage} />}
      {notes.filter(Boolean).join(" · ") || null}
    </>
  );
}

export function Steps({ run }: { run: Run }) {
  const done = run.steps.filter((step) => step.status === "succeeded").length;
  const isQueued = run.status === "running" && !run.steps.some((step) => step.status === "running");
  const note = (
    <span class="soft">
      {t("stepsDone", { done, total: run.steps.length })}
      {isQueued && (
        <>
          {" "}
          · <a href="#/cluster">{t("seeQueues")}</a>
        </>
      )}
    </span>
  );
  return (
    <Panel isFlush heading={t("steps")} actions={note}>
      <Table
        label={t("steps")}
        rows={run.steps}
        keyOf={(step) => step.skill}
        columns={[
          { heading: t("step"), kind: "main", cell: (step) => labelOf(step.skill) },
          { heading: t("state"), kind: "short", cell: (step) => <StateChip state={step.status} /> },
          { heading: t("detail"), cell: (step) => <Detail step={step} /> },
        ]}
      />
    </Panel>
  );
}
