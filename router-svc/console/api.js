// The router's API, with the user's token.

/**
 * @typedef {{message: string}} Failure
 * @typedef {{skill: string, status: string, cached: boolean, failed_attempts: number, error?: Failure,
 *   progress?: {stage: string, done: number, total: number}}} Step
 * @typedef {{run_id: string, status: string, ok: boolean, verdict: ?string, error: ?Failure, title: ?string, query: string,
 *   batch: ?string, decision: {pack: string}, steps: Step[], files: string[], created_at: number, trace_id: string}} Run
 */

/**
 * @typedef {{name: string, description: string, flag: ?string, endings: string[], question: ?string, fields: string[]}} FileRole
 * @typedef {{name: string, description: string, flag_value: ?string, many: boolean}} Input
 * @typedef {{description?: string, default?: unknown}} Setting
 * @typedef {{name: string, description: string, files: FileRole[], inputs: Input[], inspects: boolean,
 *   settings_schema: ?{properties?: Record<string, Setting>}}} Pack
 */

/** Runs that only show how a file is read. Lists leave them out. */
export const PREVIEWS = "console-previews";

export class Unauthorized extends Error {}

/** @param {string} token */
export function setToken(token) {
  sessionStorage.setItem("token", token);
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function request(path, options = {}) {
  const headers = new Headers(options.headers);
  const token = sessionStorage.getItem("token");
  if (token) headers.set("authorization", `Bearer ${token}`);
  const response = await fetch(`v1/${path}`, { ...options, headers });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ error: `The router answered ${response.status}.` }));
  throw response.status === 401 ? new Unauthorized(token ? "That token was refused." : "") : new Error(problem.error);
}

/**
 * @template T
 * @param {string} path
 * @returns {Promise<T>}
 */
export async function get(path) {
  return (await request(path)).json();
}

/**
 * @template [T=Run]
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function post(path, body = {}) {
  const headers = { "content-type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @param {Run} run */
export function isRunning(run) {
  return run.status === "running" || run.status === "needs-input";
}

/**
 * Why a run, or one of its steps, failed.
 * @param {Run} run
 * @returns {string | undefined}
 */
export function failureOf(run) {
  return (run.error ?? run.steps.find((step) => step.error)?.error)?.message;
}
