// The form for what a user says of a title.

import { useState } from "preact/hooks";
import { messageOf, send } from "../api/client";
import { may, packNamed } from "../api/session";
import { titleUrl } from "../api/titles";
import type { Language } from "../api/types";
import { ColumnFields } from "../forms/ColumnFields";
import { useFocusFromAddress } from "../forms/controls";
import { Explained } from "../forms/Explained";
import { bound, FoldedFields, QuestionFields } from "../forms/PackFields";
import { choicesOf, type Editing } from "../forms/texts";
import { useTexts } from "../forms/useTexts";
import { go } from "../lib/address";
import { useAction } from "../lib/useAction";
import { Button } from "../ui/Button";
import { DeleteButton } from "../ui/Dialog";
import { LANGUAGES, SelectField, TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { announce } from "../ui/Toast";
import { t } from "../words";
import { AlertRules, rulesOf, textsOfRules } from "./AlertRules";
import { Sources } from "./Sources";
import type { TitleProps } from "./TitlePage";

function useDefinition({ title, reload }: TitleProps) {
  const spec = title.definition;
  const pack = packNamed(spec.pack);
  const choices = useTexts(spec, pack);
  const [sources, setSources] = useState(spec.sources);
  const [texts, setTexts] = useState<Record<string, string>>(() => ({
    query: spec.query ?? "",
    language: spec.language,
    window: String(spec.window_days),
    schedule: spec.schedule ?? "",
    ...textsOfRules(spec.alerts),
  }));
  const own: Editing = { texts, setText: (control, text) => setTexts((old) => ({ ...old, [control]: text })) };
  const save = async () => {
    await send("PUT", titleUrl(title.name), {
      ...spec,
      ...choicesOf(choices.texts, pack),
      query: texts.query?.trim() || null,
      language: texts.language as Language,
      window_days: Number(texts.window),
      schedule: texts.schedule?.trim() || null,
      sources: sources.filter((source) => source.path.trim()),
      alerts: rulesOf(texts),
    });
    await reload();
    announce(t("saved"));
  };
  return { pack, choices, own, sources, setSources, save };
}

function RemoveTitle({ name }: { name: string }) {
  const remove = () => send("DELETE", titleUrl(name)).then(() => go("#/"));
  return (
    <div class="row">
      <DeleteButton heading={t("deleteNamed", { name })} warning={t("removeTitleWarning")} work={remove}>
        {t("removeTitle")}
      </DeleteButton>
    </div>
  );
}

export function Definition(props: TitleProps) {
  const { pack, choices, own, sources, setSources, save } = useDefinition(props);
  const { start, isBusy, error } = useAction();
  useFocusFromAddress();
  const submit = (event: Event) => {
    event.preventDefault();
    void start(save);
  };
  return (
    <>
      {!may("admin") && <Notice tone="info">{t("onlyAdminsDefine")}</Notice>}
      <form onSubmit={submit}>
        <fieldset class="stack" disabled={!may("admin")} aria-label={t("definition")}>
          <Panel heading={t("runs")}>
            <div class="fields">
              <TextField {...bound("query", own)} label={t("question")} help={t("usualQuestionHelp")} />
              <SelectField {...bound("language", own)} label={t("reportLanguage")} options={LANGUAGES} />
              <TextField
                {...bound("window", own)}
                label={t("windowDays")}
                help={t("windowHelp")}
                type="number"
                required
              />
              <TextField {...bound("schedule", own)} label={t("schedule")} help={t("scheduleHelp")} />
            </div>
            {pack && <QuestionFields pack={pack} editing={choices} />}
          </Panel>
          <Sources roles={pack?.files ?? []} sources={sources} onChange={setSources} />
          <AlertRules title={props.title} editing={own} />
          <ColumnFields roles={pack?.files ?? []} editing={choices} />
          {pack && <FoldedFields pack={pack} editing={choices} />}
          {error !== undefined && (
            <Notice tone="bad">
              <Explained text={messageOf(error)} pack={pack} />
            </Notice>
          )}
          {may("admin") && (
            <div class="row">
              <Button kind="primary" isBusy={isBusy}>
                {t("save")}
              </Button>
            </div>
          )}
        </fieldset>
      </form>
      {may("admin") && <RemoveTitle name={props.title.name} />}
    </>
  );
}
