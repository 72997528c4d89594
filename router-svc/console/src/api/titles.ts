// What the console asks of watched titles.

import { path } from "../lib/paths";
import { get, send } from "./client";
import type { Check, Decision } from "./types";

/** Another user's edit to a title comes with no event. */
export const TITLE_REFRESH_MS = 20_000;

export function titleUrl(name: string): string {
  return path`v1/titles/${name}`;
}

/** Looks for new files, analyses them, and waits for the end. */
export async function checkTitle(name: string): Promise<Check> {
  let check = await send<Check>("POST", `${titleUrl(name)}/run?wait=20`);
  const { ticket } = check;
  while (!check.done) check = await get(`${titleUrl(name)}/checks/${ticket}?wait=20`);
  return check;
}

export function decide(name: string, account: string, decision: Decision) {
  return send("POST", `${titleUrl(name)}/flags`, { account, decision });
}
