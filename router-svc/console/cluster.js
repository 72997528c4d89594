// Workers, queues and dead letters.

import { get } from "./api.js";
import { el, fill, keepFresh, table, time } from "./dom.js";
import { runsTable } from "./runs.js";

/**
 * @typedef {{name: string, version: string, started_at: number, skills: string[]}} Worker
 * @typedef {{skill: string, waiting: number, in_progress: number, oldest_seconds: number}} Queue
 */

/** @type {import("./dom.js").Page} */
export async function clusterPage(page, left) {
  await keepFresh(left, async () => {
    /** @type {[Worker[], Queue[], import("./api.js").Run[]]} */
    const [workers, queues, dead] = await Promise.all([get("workers"), get("queues"), get("runs?dead=true")]);
    const workerRows = workers
      .sort((a, b) => a.started_at - b.started_at)
      .map((worker) => [worker.name, worker.version, worker.skills.length, time(worker.started_at)]);
    const queueRows = queues.map(({ skill, waiting, in_progress, oldest_seconds }) => [
      skill,
      workers.filter((worker) => worker.skills.includes(skill)).length,
      waiting,
      in_progress,
      oldest_seconds.toFixed(0),
    ]);
    fill(
      page,
      el("h1", {}, "Cluster"),
      el("h2", {}, "Workers"),
      table(["Worker", "Version", "Skills", "Started"], workerRows, "No worker answers."),
      el("h2", {}, "Queues"),
      table(["Skill", "Workers", "Waiting", "In progress", "Oldest, s"], queueRows, ""),
      el("h2", {}, "Dead letters"),
      runsTable(dead, "None."),
    );
  });
}
