// Starting runs, and what their views mean.

import { go } from "../lib/address";
import { path } from "../lib/paths";
import { language, t } from "../words";
import { get, getText, send } from "./client";
import { packNamed } from "./session";
import type { InspectionDetails, Run, RunRequest } from "./types";

export type RunState = "running" | "needs-input" | "ok" | "not-ok" | "failed" | "cancelled";

export function hasEnded(run: Run): boolean {
  return run.status !== "running" && run.status !== "needs-input";
}

export function stateOf(run: Run): RunState {
  if (run.status !== "finished") return run.status;
  return run.ok ? "ok" : "not-ok";
}

export function failureOf(run: Run) {
  return run.error ?? run.steps.find((step) => step.status === "failed")?.error;
}

/** The router refuses to retry any other run, since nothing would change. */
export function canRetry(run: Run): boolean {
  if (run.status === "failed") return run.error?.cause !== "bad_input";
  return run.status === "cancelled" || (run.status === "finished" && run.steps.some((step) => step.error));
}

export function retry(id: string): Promise<Run> {
  return send("POST", path`v1/runs/${id}/retry`);
}

/** With a draft among its files, a run's verdict is about the draft, whatever its question. */
export function withoutDraft(request: RunRequest): RunRequest {
  const revision = packNamed(request.pack)?.watching?.revision;
  if (!revision || request.query === revision.question) return request;
  return { ...request, files: request.files?.filter((file) => file.role !== revision.role) };
}

/** Starts a run, and opens its page. */
export async function startRun(request: RunRequest) {
  const run = await send<Run>("POST", "v1/runs", request);
  go(path`#/runs/${run.run_id}`);
}

export type Inspection = { details: InspectionDetails; text: string };

/** Shows how a pack reads files, or answers a look-up. It is cancelled when `signal` aborts. */
export async function inspect(request: Omit<RunRequest, "query">, signal: AbortSignal): Promise<Inspection> {
  const inputs = { ...request.inputs, inspect: true };
  const asked = { ...request, query: t("inspectionQuestion"), language: language(), inputs };
  let run = await send<Run>("POST", "v1/runs?wait=1", asked);
  const url = path`v1/runs/${run.run_id}`;
  try {
    while (!hasEnded(run)) run = await get(`${url}?wait=10`, signal);
  } finally {
    // Nobody waits for it any more. It may have ended meanwhile, which is as good.
    if (!hasEnded(run)) send("POST", `${url}/cancel`).catch(() => {});
  }
  if (run.status !== "finished") throw new Error(run.error?.message ?? t("state.cancelled"));
  const [details, text] = await Promise.all([
    get<InspectionDetails>(`${url}/files/inspection.json`, signal),
    getText(`${url}/files/inspection.txt`, signal),
  ]);
  return { details, text };
}
