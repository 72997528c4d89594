// Files, how they are read, and the question to ask of them.

import { useEffect, useRef } from "preact/hooks";
import { messageOf } from "../api/client";
import { provide, saveDataset } from "../api/datasets";
import { startRun, withoutDraft } from "../api/runs";
import { session } from "../api/session";
import type { Dataset, RunRequest } from "../api/types";
import { DropZone } from "../files/DropZone";
import { TrayList } from "../files/TrayList";
import { ColumnFields, columnsIn } from "../forms/ColumnFields";
import { useFocusFromAddress } from "../forms/controls";
import { Explained } from "../forms/Explained";
import { FoldedFields, QuestionFields } from "../forms/PackFields";
import { go } from "../lib/address";
import { path } from "../lib/paths";
import { useAction } from "../lib/useAction";
import { Button } from "../ui/Button";
import { LANGUAGES, type Option, SelectField, TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { announce } from "../ui/Toast";
import { labelOf, t } from "../words";
import { Reading } from "./Reading";
import { type Draft, useDraft, usualQuestion } from "./useDraft";
import { useReading } from "./useReading";

function Basics({ draft: { field, pack, tray } }: { draft: Draft }) {
  const packs = session().packs.map(({ name }): Option => [name, labelOf(name)]);
  const usual = usualQuestion(pack);
  return (
    <>
      <TextField
        {...field("query")}
        label={t("question")}
        required={!usual}
        placeholder={usual ?? t("questionExample")}
      />
      <div class="fields">
        <TextField {...field("title")} label={t("game")} />
        <SelectField
          {...field("language")}
          label={t("reportLanguage")}
          options={[["", t("asTheQuestion")], ...LANGUAGES]}
        />
        {tray.value.length === 0 && (
          <SelectField {...field("pack")} label={t("pack")} options={[["", t("fromTheQuestion")], ...packs]} />
        )}
      </div>
    </>
  );
}

type Props = { start: RunRequest; dataset?: Dataset; onSaved?: () => void };

function useSubmission(draft: Draft, { dataset, onSaved }: Props) {
  const action = useAction();
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );
  const keep = async () => {
    const request = draft.request(await draft.tray.settled());
    if (!request.files?.length) return { request };
    await provide(dataset);
    const hasSameTitle = request.title && request.title === dataset?.title;
    return { request, saved: await saveDataset(request, hasSameTitle ? dataset?.name : undefined) };
  };
  const run = async (query?: string) => {
    const { request } = await keep();
    if (isShown.current) await startRun(withoutDraft({ ...request, query: query ?? request.query }));
  };
  const save = async () => {
    const { saved } = await keep();
    if (!saved || !isShown.current) return;
    announce(t("saved"));
    onSaved?.();
    go(path`#/data/${saved.id}`);
  };
  return { ...action, run: (query?: string) => action.start(() => run(query)), save: () => action.start(save) };
}

export function Workbench(props: Props) {
  const draft = useDraft(props.start);
  const { tray, pack, editing } = draft;
  const reading = useReading(draft, props.dataset);
  const { run, save, isBusy, error } = useSubmission(draft, props);
  useFocusFromAddress();
  const isUploading = tray.value.some((entry) => !entry.error && !(entry.blob && entry.role));
  const roles = pack?.files.filter((role) => tray.value.some((entry) => entry.role === role.name)) ?? [];
  const columns = columnsIn(
    reading.data?.details,
    tray.value.flatMap((entry) => entry.header ?? []),
  );
  const revision = pack?.watching?.revision;
  const hasDraft = tray.value.some((entry) => entry.role === revision?.role);
  const submit = (event: Event) => {
    event.preventDefault();
    void run();
  };
  return (
    <div class="workbench">
      <div class="stack">
        <Panel heading={t("files")}>
          <DropZone text={t("dropData")} onPick={(picked) => tray.add(picked, draft.request([]).title ?? undefined)} />
          <TrayList tray={tray} />
        </Panel>
        <Reading reading={reading} pack={pack} isUploading={isUploading} />
        <ColumnFields roles={roles} editing={editing} columns={columns} />
      </div>
      <form class="stack" onSubmit={submit}>
        <Panel heading={t("ask")}>
          <Basics draft={draft} />
          {pack && <QuestionFields pack={pack} editing={editing} />}
          {revision && hasDraft && (
            <Notice
              tone="info"
              actions={
                <Button isOff={isBusy} onClick={() => run(revision.question)}>
                  {t("checkDraft")}
                </Button>
              }
            >
              {t("draftIsApart")}
            </Notice>
          )}
          {error !== undefined && (
            <Notice tone="bad">
              <Explained text={messageOf(error)} pack={pack} />
            </Notice>
          )}
          <div class="row">
            <Button kind="primary" icon="runs" isBusy={isBusy}>
              {t("run")}
            </Button>
            {tray.value.length > 0 && (
              <Button isOff={isBusy} onClick={save}>
                {t("saveOnly")}
              </Button>
            )}
            {isBusy && isUploading && <output class="soft">{t("waitingForUploads")}</output>}
          </div>
        </Panel>
        {pack && <FoldedFields pack={pack} editing={editing} />}
      </form>
    </div>
  );
}
