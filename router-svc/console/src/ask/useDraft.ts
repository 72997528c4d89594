// A run that is being prepared.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { packNamed, session } from "../api/session";
import type { InputFile, Language, Pack, RunRequest } from "../api/types";
import { Tray } from "../files/tray";
import { choicesOf } from "../forms/texts";
import { useTexts } from "../forms/useTexts";
import { useStore } from "../lib/store";
import { fromPack } from "../words";

export type Draft = ReturnType<typeof useDraft>;

/** What is asked when the question is left blank, if the pack has such a question. */
export function usualQuestion(pack: Pack | undefined): string | undefined {
  const usual = pack?.files[0]?.question;
  return usual ? fromPack("question", usual, usual) : undefined;
}

export function useDraft(start: RunRequest) {
  const tray = useMemo(() => new Tray(start.files ?? []), []);
  useStore(tray);
  useEffect(() => () => tray.stop(), [tray]);
  const [basics, setBasics] = useState({
    query: start.query,
    title: start.title ?? session().me.titles?.[0] ?? "",
    language: start.language ?? "",
    pack: start.pack ?? "",
  });
  const pack = tray.pack() ?? packNamed(basics.pack);
  const editing = useTexts(start, packNamed(start.pack), pack);
  // A run that waited for its uploads takes what the form holds by then.
  const latest = useRef({ basics, editing });
  latest.current = { basics, editing };

  const request = (files: InputFile[]): RunRequest => {
    const { basics, editing } = latest.current;
    const reader = tray.pack() ?? packNamed(basics.pack);
    return {
      query: basics.query.trim() || usualQuestion(reader) || "",
      title: basics.title.trim() || undefined,
      language: (basics.language as Language) || undefined,
      pack: reader?.name,
      files,
      ...choicesOf(editing.texts, reader),
    };
  };
  const field = (name: keyof typeof basics) => ({
    name,
    value: basics[name] as string,
    onChange: (value: string) => setBasics((old) => ({ ...old, [name]: value })),
  });
  return { tray, pack, editing, request, field };
}
