import { useState } from "preact/hooks";
import { type Origin, provide } from "../api/datasets";
import { startRun, withoutDraft } from "../api/runs";
import type { Pack } from "../api/types";
import { QuestionFields } from "../forms/PackFields";
import { choicesOf } from "../forms/texts";
import { useTexts } from "../forms/useTexts";
import { withQuery } from "../lib/paths";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { t } from "../words";

type Props = { runId: string; origin: Origin; pack: Pack; onClose: () => void };

/** Asks a run's files another question, or the same one of a period, a segment or a player. */
export function AskAgain({ runId, origin: { request, dataset }, pack, onClose }: Props) {
  const [query, setQuery] = useState(request.query);
  const editing = useTexts(request, pack);
  const work = async () => {
    await provide(dataset);
    const asked = { ...request, pack: pack.name, query, ...choicesOf(editing.texts, pack) };
    await startRun(query === request.query ? asked : withoutDraft(asked));
  };
  return (
    <Dialog heading={t("askAgain")} submit={t("run")} work={work} onClose={onClose}>
      <TextField label={t("question")} required value={query} onChange={setQuery} />
      <QuestionFields pack={pack} editing={editing} />
      <a href={withQuery("#/new", { run: runId })}>{t("changeFiles")}</a>
    </Dialog>
  );
}
