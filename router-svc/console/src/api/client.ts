// Calls the router's API with the user's token.

import { keptText, Store } from "../lib/store";
import { t } from "../words";

export const token = keptText("questline-token");
/** Counts the times that the router refused the token, so that the shell can ask for another. */
export const refusals = new Store(0);

/** The status is 0 when the router did not answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Asking again later may succeed. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status > 500;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function refusal(status: number, body: string): ApiError {
  try {
    const { error } = JSON.parse(body) as { error?: unknown };
    if (typeof error === "string") return new ApiError(status, error);
  } catch {
    // A proxy's error page is not JSON.
  }
  return new ApiError(status, status ? t("answeredStatus", { status }) : t("noAnswer"));
}

export function authorization(): Record<string, string> {
  return token.value ? { authorization: `Bearer ${token.value}` } : {};
}

/** `url` is relative to the console's page, so that it works below a proxy's prefix. */
export async function request(url: string, options: RequestInit = {}): Promise<Response> {
  const headers = { ...authorization(), ...options.headers };
  const response = await fetch(url, { ...options, headers, cache: "no-store" }).catch(() => {
    throw refusal(0, "");
  });
  if (response.ok) return response;
  if (response.status === 401 && url !== "v1/me") refusals.set(refusals.value + 1);
  throw refusal(response.status, await response.text());
}

async function textOf(response: Response): Promise<string> {
  return response.text().catch(() => {
    throw refusal(0, "");
  });
}

export async function getText(url: string, signal?: AbortSignal): Promise<string> {
  return textOf(await request(url, { signal }));
}

export async function get<Answer>(url: string, signal?: AbortSignal): Promise<Answer> {
  return JSON.parse(await getText(url, signal));
}

export async function send<Answer = null>(
  method: "POST" | "PUT" | "DELETE",
  url: string,
  body?: object,
): Promise<Answer> {
  const options = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const text = await textOf(await request(url, { method, ...options }));
  return JSON.parse(text || "null");
}
