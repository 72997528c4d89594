// How the draft's files would be read. It is an inspection, which reads only their start.

import { lastingInputs, provide } from "../api/datasets";
import { type Inspection, inspect } from "../api/runs";
import type { Dataset } from "../api/types";
import { type Loaded, useLoad } from "../lib/useLoad";
import { useSettled } from "../lib/useSettled";
import { language } from "../words";
import type { Draft } from "./useDraft";

const TYPING_PAUSE_MS = 500;

/** Its data is null when there is nothing to read. */
export function useReading(draft: Draft, dataset: Dataset | undefined): Loaded<Inspection | null> {
  const files = draft.tray.files() ?? [];
  const whole = draft.request(files);
  const asked = { ...whole, inputs: lastingInputs(whole) };
  const key = JSON.stringify([files, asked.map, asked.inputs, asked.settings, language()]);
  const settledKey = useSettled(key, TYPING_PAUSE_MS);
  const loaded = useLoad(settledKey, async (signal) => {
    if (files.length === 0 || !draft.pack?.inspects) return null;
    await provide(dataset);
    return inspect(asked, signal);
  });
  return key === settledKey ? loaded : { ...loaded, error: undefined, isStale: true };
}
