// Uploaded files that stay, and the requests that are made from them.

import { path, withQuery } from "../lib/paths";
import { get, send } from "./client";
import { packNamed } from "./session";
import type { Dataset, InputFile, Paged, RunRequest, Values } from "./types";

const MAX_NAME_CHARS = 200;

export function requestOf(dataset: Dataset): RunRequest {
  const { title, pack, files, map, inputs, settings } = dataset;
  return { query: dataset.query ?? "", title, pack, files, map, inputs, settings };
}

/** Uploads expire, so a data set's files are put back among them before each run. */
export async function provide(dataset: Dataset | undefined) {
  if (dataset) await send("POST", path`v1/datasets/${dataset.id}/provide`);
}

/** Leaves out the inputs that narrow one question, such as a period. They do not describe the data. */
export function lastingInputs(request: RunRequest): Values {
  const narrowing = packNamed(request.pack)?.inputs.filter((input) => input.flag_value) ?? [];
  const lasts = ([name]: [string, unknown]) => !narrowing.some((input) => input.name === name);
  return Object.fromEntries(Object.entries(request.inputs ?? {}).filter(lasts));
}

export function saveDataset(request: RunRequest, name?: string): Promise<Dataset> {
  const { title, pack, files = [], map, settings } = request;
  const usualName = [...(title || files.map((file) => file.name).join(", "))].slice(0, MAX_NAME_CHARS).join("");
  const inputs = lastingInputs(request);
  const query = request.query || null;
  return send("POST", "v1/datasets", { name: name || usualName, title, pack, query, files, map, inputs, settings });
}

/** The data set that holds most of a request's files, and no others. */
export async function findDataset(request: RunRequest, signal?: AbortSignal): Promise<Dataset | undefined> {
  const files = request.files ?? [];
  if (!files[0]) return undefined;
  const { items } = await get<Paged<Dataset>>(withQuery("v1/datasets", { q: files[0].blob.hash }), signal);
  const isUsed = (kept: InputFile) => files.some((file) => file.blob.hash === kept.blob.hash);
  const fit = (dataset: Dataset) => 2 * dataset.files.length + Number(dataset.title === (request.title ?? null));
  return items.filter((dataset) => dataset.files.every(isUsed)).sort((a, b) => fit(b) - fit(a))[0];
}

/** What a run was asked, with the data set that keeps its files. */
export type Origin = { request: RunRequest; dataset: Dataset | undefined };

export async function originOf(runId: string, pack: string, signal?: AbortSignal): Promise<Origin> {
  const asked = await get<RunRequest>(path`v1/runs/${runId}/request`, signal);
  const request = { ...asked, pack, batch: null };
  return { request, dataset: await findDataset(request, signal) };
}

/** A title's own run has files that only the router may give, so it cannot be asked again. */
export function canAskAgain(request: RunRequest): boolean {
  const roles = packNamed(request.pack)?.files ?? [];
  return (request.files ?? []).every((file) => roles.some((role) => role.name === file.role));
}
