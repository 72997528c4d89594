import type { RunState } from "../api/runs";
import type { BatchRow, StepPhase } from "../api/types";
import { Chip, type Tone } from "../ui/Chip";
import { t } from "../words";

type State = RunState | StepPhase | BatchRow["status"];

const TONES: Record<State, Tone> = {
  ok: "good",
  succeeded: "good",
  "not-ok": "caution",
  "needs-input": "caution",
  "backing-off": "caution",
  failed: "bad",
  "bad-input": "bad",
  running: "busy",
  queued: "waiting",
  waiting: "waiting",
  cancelled: "plain",
  skipped: "plain",
};

/** The state of a run, a step or a batch's job. One that a newer router adds is shown as it is. */
export function StateChip({ state }: { state: State }) {
  return state in TONES ? <Chip tone={TONES[state]}>{t(`state.${state}`)}</Chip> : <Chip tone="plain">{state}</Chip>;
}
