import type { Origin } from "../api/datasets";
import { session } from "../api/session";
import type { Run } from "../api/types";
import { textOf } from "../forms/texts";
import { moment } from "../lib/format";
import { path } from "../lib/paths";
import { Facts, Panel } from "../ui/Page";
import { labelOf, t, verdictOf } from "../words";
import { timeTaken } from "./RunTable";

export function RunFacts({ run, origin }: { run: Run; origin: Origin | undefined }) {
  const trace = session().info.trace_url?.replace("{trace_id}", run.trace_id);
  const { files = [], map, inputs, settings } = origin?.request ?? {};
  const choices = [map, inputs, settings].flatMap((values) => Object.entries(values ?? {}));
  const dataset = origin?.dataset;
  return (
    <Panel heading={t("aboutRun")}>
      <Facts
        facts={[
          run.verdict !== null && [t("verdict"), verdictOf(run.verdict)],
          [t("pack"), labelOf(run.decision.pack)],
          [t("started"), moment(run.created_at)],
          [t("took"), timeTaken(run)],
          run.batch !== null && [
            t("batch"),
            <a key="batch" href={path`#/batches/${run.batch}`}>
              {run.batch}
            </a>,
          ],
          dataset !== undefined && [
            t("data"),
            <a key="data" href={path`#/data/${dataset.id}`}>
              {dataset.name}
            </a>,
          ],
          files.length > 0 && [t("files"), files.map((file) => `${file.name} (${labelOf(file.role)})`).join(", ")],
          choices.length > 0 && [
            t("settings"),
            choices.map(([name, value]) => `${name} = ${textOf(value)}`).join("; "),
          ],
          [t("id"), <code key="id">{run.run_id}</code>],
          [
            t("trace"),
            trace ? (
              <a key="trace" href={trace} target="_blank" rel="noreferrer">
                {run.trace_id}
              </a>
            ) : (
              <code key="trace">{run.trace_id}</code>
            ),
          ],
        ]}
      />
    </Panel>
  );
}
