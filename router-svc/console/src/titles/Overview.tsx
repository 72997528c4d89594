import type { Alert, Title } from "../api/types";
import { bytes, day, moment, NOTHING } from "../lib/format";
import { path } from "../lib/paths";
import { Drawn } from "../ui/Drawn";
import { Notice } from "../ui/Notice";
import { Facts, Panel } from "../ui/Page";
import { Empty } from "../ui/States";
import { Table } from "../ui/Table";
import { t, verdictOf } from "../words";
import { AboutTitle } from "./AboutTitle";

function ReportLink({ title, alert }: { title: Title; alert: Alert }) {
  if (!alert.run_id || !title.reports.includes(alert.run_id)) return null;
  const isEarlier = alert.kind === "failed" || alert.kind === "stopped";
  return <a href={path`#/titles/${title.name}/reports/${alert.run_id}`}>{t(isEarlier ? "lastReport" : "itsReport")}</a>;
}

function OpenAlert({ title, alert }: { title: Title; alert: Alert }) {
  return (
    <Notice tone="bad" actions={<ReportLink title={title} alert={alert} />}>
      <AboutTitle title={title} text={alert.text} />
      <small>
        {t("raisedAt", { time: moment(alert.raised_at) })}
        {alert.undelivered && ` ${t("undelivered", { cause: alert.undelivered })}`}
      </small>
    </Notice>
  );
}

function PastAlerts({ title }: { title: Title }) {
  if (title.past_alerts.length === 0) return null;
  return (
    <Panel isFlush heading={t("pastAlerts")}>
      <Table
        label={t("pastAlerts")}
        rows={title.past_alerts.toReversed()}
        keyOf={(alert) => alert.id}
        columns={[
          { heading: t("alerts"), kind: "main", cell: (alert) => <AboutTitle title={title} text={alert.text} /> },
          { heading: t("started"), kind: "short", cell: (alert) => moment(alert.raised_at) },
          { heading: t("ended"), kind: "short", cell: (alert) => moment(alert.ended_at) },
          { heading: t("report"), kind: "controls", cell: (alert) => <ReportLink title={title} alert={alert} /> },
        ]}
      />
    </Panel>
  );
}

function Summary({ title }: { title: Title }) {
  return (
    <Panel>
      {title.answer && <p class="answer">{title.answer}</p>}
      {title.limitations.map((text) => (
        <p key={text}>{text}</p>
      ))}
      {title.window && title.alerts.length > 0 && <small>{t("verdictLags")}</small>}
      <Facts
        facts={[
          [t("verdict"), title.verdict ? verdictOf(title.verdict) : NOTHING],
          title.window !== null && [t("window"), title.window.map(day).join(" – ")],
          [t("lastCheck"), moment(title.last_check?.at ?? null)],
          [t("nextRun"), title.next_run === null ? t("onlyWhenAsked") : moment(title.next_run)],
          [t("stored"), bytes(title.stored_bytes)],
        ]}
      />
    </Panel>
  );
}

export function Overview({ title }: { title: Title }) {
  const plots = title.plots ?? [];
  return (
    <>
      {title.alerts.map((alert) => (
        <OpenAlert key={alert.id} title={title} alert={alert} />
      ))}
      <Summary title={title} />
      {plots.length === 0 && <Empty icon="logo" heading={t("noHistory")} text={t("noHistoryHelp")} />}
      <div class="plots">
        {plots.map(({ metric, label, html }) => (
          <Panel key={metric} heading={label}>
            <Drawn html={html} />
          </Panel>
        ))}
      </div>
      <PastAlerts title={title} />
    </>
  );
}
