import { useState } from "preact/hooks";
import { get, messageOf } from "../api/client";
import { retry } from "../api/runs";
import type { RunPage } from "../api/types";
import { type Query, withQuery } from "../lib/paths";
import { eachInPool } from "../lib/pool";
import { ActionButton } from "../ui/Button";
import { announce } from "../ui/Toast";
import { t } from "../words";
import type { Selection } from "./RunTable";

const LARGEST_PAGE = 1000;

/** All are listed before any is retried, since a retry takes a run off the list. */
async function idsMatching(filter: Query): Promise<string[]> {
  const ids = new Set<string>();
  for (let offset = 0; ; offset += LARGEST_PAGE) {
    const { runs } = await get<RunPage>(
      withQuery("v1/runs/search", { ...filter, sort: "oldest", offset, limit: LARGEST_PAGE }),
    );
    for (const run of runs) ids.add(run.run_id);
    if (runs.length < LARGEST_PAGE) return [...ids];
  }
}

type Props = Selection & { filter: Query; total: number; onDone: () => void };

export function RetryMany({ filter, total, chosen, setChosen, onDone }: Props) {
  const [progress, setProgress] = useState<{ done: number; total: number }>();
  const retryAll = async (ids: string[]) => {
    const causes: string[] = [];
    let done = 0;
    await eachInPool(ids, async (id) => {
      await retry(id).catch((error) => causes.push(messageOf(error)));
      setProgress({ done: ++done, total: ids.length });
    });
    setProgress(undefined);
    setChosen([]);
    onDone();
    const [cause] = causes;
    if (cause) throw new Error(t("someNotRetried", { count: causes.length, total: ids.length, cause }));
    announce(t("retried", { count: ids.length }));
  };
  if (total === 0 && !progress) return null;
  return (
    <div class="panel-head">
      <span class="soft">{t("deadLettersHelp")}</span>
      <div class="row">
        {progress && <progress value={progress.done} max={progress.total} aria-label={t("retry")} />}
        <ActionButton isOff={chosen.length === 0 || Boolean(progress)} work={() => retryAll(chosen)}>
          {t("retryChosen", { count: chosen.length })}
        </ActionButton>
        <ActionButton icon="again" isOff={Boolean(progress)} work={async () => retryAll(await idsMatching(filter))}>
          {t("retryAll", { count: total })}
        </ActionButton>
      </div>
    </div>
  );
}
