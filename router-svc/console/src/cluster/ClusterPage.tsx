import { get, getText, messageOf } from "../api/client";
import { startsOrEndsRun } from "../api/events";
import type { Queue, RunPage, Worker } from "../api/types";
import { duration, moment, NOTHING, number } from "../lib/format";
import { useGet, useLoad } from "../lib/useLoad";
import { Chip } from "../ui/Chip";
import { Notice } from "../ui/Notice";
import { Page, Panel } from "../ui/Page";
import { Await, Empty } from "../ui/States";
import { Stats } from "../ui/Stats";
import { Table } from "../ui/Table";
import { t } from "../words";

/** A worker comes and goes with no event. */
const REFRESH_MS = 3000;

type Cluster = { queues: (Queue & { workers: number })[]; workers: Worker[] };

async function loadCluster(signal: AbortSignal): Promise<Cluster> {
  const [queues, workers] = await Promise.all([get<Queue[]>("v1/queues", signal), get<Worker[]>("v1/workers", signal)]);
  const able = (queue: Queue) => workers.filter((worker) => worker.skills.includes(queue.skill)).length;
  return {
    queues: queues.map((queue) => ({ ...queue, workers: able(queue) })),
    workers: workers.sort((a, b) => a.started_at - b.started_at || a.name.localeCompare(b.name)),
  };
}

function sum(queues: Queue[], count: "waiting" | "in_progress"): number {
  return queues.reduce((total, queue) => total + queue[count], 0);
}

function Stranded({ queues }: Cluster) {
  const stranded = queues.filter((queue) => queue.waiting > 0 && queue.workers === 0);
  if (stranded.length === 0) return null;
  const age = duration(Math.max(...stranded.map((queue) => queue.oldest_seconds)));
  // The age changes with each refresh, and an alert would be read out each time.
  return (
    <Notice tone="caution" heading={t("stranded", { count: sum(stranded, "waiting") })}>
      <span aria-live="off">{t("strandedHelp", { age })}</span>
    </Notice>
  );
}

function Tables({ queues, workers }: Cluster) {
  return (
    <>
      <Panel isFlush heading={t("workers")}>
        {workers.length === 0 ? (
          <Empty icon="cluster" heading={t("noWorkers")} />
        ) : (
          <Table
            label={t("workers")}
            rows={workers}
            keyOf={(worker) => worker.name}
            columns={[
              { heading: t("name"), kind: "main", cell: (worker) => worker.name },
              { heading: t("version"), kind: "short", cell: (worker) => worker.version },
              { heading: t("skills"), kind: "number", cell: (worker) => number(worker.skills.length) },
              { heading: t("started"), kind: "short", cell: (worker) => moment(worker.started_at) },
            ]}
          />
        )}
      </Panel>
      <Panel isFlush heading={t("queues")}>
        <Table
          label={t("queues")}
          rows={queues}
          keyOf={(queue) => queue.skill}
          columns={[
            { heading: t("skill"), kind: "main", cell: (queue) => queue.skill },
            {
              heading: t("workers"),
              kind: "number",
              cell: ({ workers }) => (workers ? number(workers) : <Chip tone="caution">{t("none")}</Chip>),
            },
            { heading: t("state.waiting"), kind: "number", cell: (queue) => number(queue.waiting) },
            { heading: t("state.running"), kind: "number", cell: (queue) => number(queue.in_progress) },
            {
              heading: t("longestWait"),
              kind: "number",
              cell: (queue) => (queue.waiting ? duration(queue.oldest_seconds) : NOTHING),
            },
          ]}
        />
      </Panel>
    </>
  );
}

export function ClusterPage() {
  const ready = useLoad("ready", (signal) => getText("readyz", signal), { everyMs: REFRESH_MS });
  const loaded = useLoad("cluster", loadCluster, { everyMs: REFRESH_MS });
  const dead = useGet<RunPage>("v1/runs/search?limit=1", { after: startsOrEndsRun }).data?.counts.dead;
  const isUnready = ready.error !== undefined;
  const badge = isUnready ? (
    <Chip tone="bad">{t("notReady")}</Chip>
  ) : (
    ready.data && <Chip tone="good">{t("ready")}</Chip>
  );
  return (
    <Page heading={t("cluster")} badge={badge}>
      {isUnready && (
        <Notice tone="bad" heading={t("notReady")}>
          {messageOf(ready.error)}
        </Notice>
      )}
      <Await loaded={loaded}>
        {(cluster) => (
          <>
            <Stranded {...cluster} />
            <Stats
              stats={[
                { label: t("workers"), value: cluster.workers.length },
                { label: t("stepsWaiting"), value: sum(cluster.queues, "waiting") },
                { label: t("stepsRunning"), value: sum(cluster.queues, "in_progress") },
                { label: t("deadLetters"), value: dead, href: "#/runs?state=dead", warns: true },
              ]}
            />
            <Tables {...cluster} />
          </>
        )}
      </Await>
    </Page>
  );
}
