// Dates that matter, each with the days before and after it side by side.

import { useState } from "preact/hooks";
import { messageOf, send } from "../api/client";
import { may } from "../api/session";
import { titleUrl } from "../api/titles";
import type { Change, Interval, Mark, Metric } from "../api/types";
import { day, difference, figure, metricLabel } from "../lib/format";
import { useAction } from "../lib/useAction";
import { ActionButton, Button } from "../ui/Button";
import { Chip } from "../ui/Chip";
import { TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { Empty } from "../ui/States";
import { Table } from "../ui/Table";
import { t } from "../words";
import type { TitleProps } from "./TitlePage";

function Estimate({
  interval: { estimate, low, high },
  write,
}: {
  interval: Interval;
  write: (value: number) => string;
}) {
  return (
    <>
      {write(estimate)}
      <small>{t("fromTo", { low: write(low), high: write(high) })}</small>
    </>
  );
}

function Direction({ interval: { low, high } }: { interval: Interval }) {
  if (low <= 0 && high >= 0) return <Chip tone="plain">{t("noClearChange")}</Chip>;
  return <Chip tone="info">{low > 0 ? t("rose") : t("fell")}</Chip>;
}

function Comparison({ mark, metrics }: { mark: Mark; metrics: Metric[] }) {
  if (!mark.comparison) return <p class="footnote">{t("notComparedYet")}</p>;
  const { span, metrics: changes } = mark.comparison;
  const rows = metrics.flatMap((metric) => {
    const change = changes[metric.name];
    return change ? [{ metric, change }] : [];
  });
  const cell =
    (part: keyof Change, write: typeof figure) =>
    ({ metric, change }: (typeof rows)[number]) => (
      <Estimate interval={change[part]} write={(value) => write(value, metric)} />
    );
  return (
    <>
      <Table
        label={t("beforeAndAfter")}
        rows={rows}
        keyOf={({ metric }) => metric.name}
        columns={[
          { heading: t("figure"), kind: "main", cell: ({ metric }) => metricLabel(metric) },
          { heading: t("before"), kind: "number", cell: cell("before", figure) },
          { heading: t("after"), kind: "number", cell: cell("after", figure) },
          { heading: t("difference"), kind: "number", cell: cell("difference", difference) },
          { heading: t("outcome"), kind: "short", cell: ({ change }) => <Direction interval={change.difference} /> },
        ]}
      />
      <p class="footnote">{t("comparedDays", { first: day(span[0]), last: day(span[1]) })}</p>
    </>
  );
}

function NewMark({ title, reload }: TitleProps) {
  const [mark, setMark] = useState({ date: "", label: "" });
  const { start, isBusy, error } = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    void start(async () => {
      await send("POST", `${titleUrl(title.name)}/marks`, mark);
      setMark({ date: "", label: "" });
      await reload();
    });
  };
  return (
    <Panel>
      <form class="lookup-form" onSubmit={submit}>
        <TextField
          label={t("markDate")}
          type="date"
          required
          value={mark.date}
          onChange={(date) => setMark({ ...mark, date })}
        />
        <TextField label={t("markLabel")} value={mark.label} onChange={(label) => setMark({ ...mark, label })} />
        <Button icon="plus" isBusy={isBusy}>
          {t("addMark")}
        </Button>
      </form>
      {error !== undefined && <Notice tone="bad">{messageOf(error)}</Notice>}
    </Panel>
  );
}

export function Marks({ title, reload }: TitleProps) {
  const remove = ({ date }: Mark) =>
    may("submit") && (
      <ActionButton
        kind="quiet"
        icon="trash"
        label={t("removeNamed", { name: day(date) })}
        work={() => send("DELETE", `${titleUrl(title.name)}/marks/${date}`).then(reload)}
      />
    );
  return (
    <>
      {may("submit") && <NewMark title={title} reload={reload} />}
      {title.marks.length === 0 && <Empty icon="flag" heading={t("noMarks")} text={t("noMarksHelp")} />}
      {title.marks.toReversed().map((mark) => (
        <Panel
          key={mark.date}
          isFlush
          heading={[day(mark.date), mark.label].filter(Boolean).join(" · ")}
          actions={remove(mark)}
        >
          <Comparison mark={mark} metrics={title.metrics} />
        </Panel>
      ))}
    </>
  );
}
