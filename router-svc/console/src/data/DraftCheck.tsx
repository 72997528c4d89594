import { useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { provide, requestOf } from "../api/datasets";
import { startRun } from "../api/runs";
import { upload } from "../api/transfer";
import type { Dataset, InputFile, Revision } from "../api/types";
import { DropZone } from "../files/DropZone";
import { partsOf } from "../files/parts";
import { useAction } from "../lib/useAction";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { language, t } from "../words";

/** Checks new text against a data set, which it does not join. */
export function DraftCheck({ dataset, revision }: { dataset: Dataset; revision: Revision }) {
  const [text, setText] = useState("");
  const { start, isBusy, error } = useAction();
  const check = (parts: { name: string; content: Blob }[]) =>
    start(async () => {
      const files: InputFile[] = dataset.files.filter((file) => file.role !== revision.role);
      for (const { name, content } of parts) files.push({ role: revision.role, name, blob: await upload(content) });
      await provide(dataset);
      await startRun({ ...requestOf(dataset), query: revision.question, language: language(), files });
    });
  const submit = (event: Event) => {
    event.preventDefault();
    void check([{ name: "draft.md", content: new Blob([text]) }]);
  };
  return (
    <Panel heading={t("checkDraft")}>
      <DropZone text={t("dropDraft")} onPick={(picked) => check(partsOf(picked, []))} />
      <form class="stack" onSubmit={submit}>
        <TextField label={t("pasteDraft")} rows={6} required value={text} onChange={setText} />
        {error !== undefined && <Notice tone="bad">{messageOf(error)}</Notice>}
        <div class="row">
          <Button kind="primary" icon="runs" isBusy={isBusy}>
            {t("check")}
          </Button>
        </div>
      </form>
    </Panel>
  );
}
