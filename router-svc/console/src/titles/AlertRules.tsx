// The controls for a title's own rules for alerts.

import type { Title, TitleSpec } from "../api/types";
import { bound } from "../forms/PackFields";
import { type Editing, listed, type Texts } from "../forms/texts";
import { isShare, metricLabel } from "../lib/format";
import { Checkbox, TextField } from "../ui/Field";
import { Panel } from "../ui/Page";
import { t } from "../words";

type Rules = TitleSpec["alerts"];

/** Every title has these beside its pack's metrics. */
const OWN_METRICS = ["data", "files", "run", "verdict"] as const;
const LIMIT = "limit.";

export function textsOfRules({ limits, mute, notify, stopped_after }: Rules): Texts {
  const ofLimits = Object.entries(limits).map(([metric, limit]) => [LIMIT + metric, String(limit)]);
  return {
    ...Object.fromEntries(ofLimits),
    mute: mute.join(),
    notify: notify.join(", "),
    stopped: String(stopped_after ?? ""),
  };
}

export function rulesOf(texts: Texts): Rules {
  const limits = Object.entries(texts).filter(([control, text]) => control.startsWith(LIMIT) && text);
  return {
    limits: Object.fromEntries(limits.map(([control, text]) => [control.slice(LIMIT.length), Number(text)])),
    mute: listed(texts.mute),
    notify: listed(texts.notify),
    stopped_after: texts.stopped ? Number(texts.stopped) : null,
  };
}

function Mutes({ title, editing }: { title: Title; editing: Editing }) {
  const muted = listed(editing.texts.mute);
  const metrics = [
    ...title.metrics.map((metric) => ({ name: metric.name, label: metricLabel(metric) })),
    ...OWN_METRICS.map((name) => ({ name, label: t(`alertOn.${name}`) })),
  ];
  const set = (name: string, isOn: boolean) =>
    editing.setText("mute", (isOn ? muted.filter((other) => other !== name) : [...muted, name]).join());
  return (
    <fieldset>
      <legend>{t("raiseAlertsOn")}</legend>
      <div class="fields">
        {metrics.map(({ name, label }) => (
          <Checkbox key={name} label={label} checked={!muted.includes(name)} onChange={(isOn) => set(name, isOn)} />
        ))}
      </div>
    </fieldset>
  );
}

export function AlertRules({ title, editing }: { title: Title; editing: Editing }) {
  return (
    <Panel heading={t("alerts")}>
      <div class="fields">
        {title.metrics
          .filter((metric) => metric.takes_limit)
          .map((metric) => (
            <TextField
              key={metric.name}
              {...bound(LIMIT + metric.name, editing)}
              type="number"
              label={t("limitOn", { metric: metricLabel(metric) })}
              help={isShare(metric) ? t("shareHelp") : undefined}
              placeholder={String(title.limits[metric.name] ?? "")}
            />
          ))}
        <TextField
          {...bound("stopped", editing)}
          type="number"
          label={t("stoppedAfter")}
          help={t("stoppedAfterHelp")}
        />
        <TextField {...bound("notify", editing)} label={t("notify")} help={t("notifyHelp")} />
      </div>
      <Mutes title={title} editing={editing} />
    </Panel>
  );
}
