import { useState } from "preact/hooks";
import type { Choices, Pack } from "../api/types";
import { type Editing, type Texts, textsOf } from "./texts";

/** Each pack has texts of its own, so that what was typed for one is never sent to another. */
export function useTexts(start: Partial<Choices>, startPack: Pack | undefined, pack = startPack): Editing {
  const [byPack, setByPack] = useState<Record<string, Texts>>(() => ({
    [startPack?.name ?? ""]: textsOf(start, startPack),
  }));
  const name = pack?.name ?? "";
  return {
    texts: byPack[name] ?? {},
    setText: (control, text) => setByPack((old) => ({ ...old, [name]: { ...old[name], [control]: text } })),
  };
}
