// Who is signed in, and what does not change while they are.

import { get } from "./client";
import type { Identity, Info, Pack, Role } from "./types";

export type Session = { me: Identity; info: Info; packs: Pack[] };

const ROLES: Role[] = ["read", "submit", "admin"];
let current: Session | undefined;

export async function openSession(): Promise<Session> {
  const me = await get<Identity>("v1/me");
  const [info, packs] = await Promise.all([get<Info>("v1/info"), get<Pack[]>("v1/packs")]);
  current = { me, info, packs };
  return current;
}

/** The shell draws no page before the session is open. */
export function session(): Session {
  if (!current) throw new Error("the session is not open");
  return current;
}

export function packNamed(name: string | null | undefined): Pack | undefined {
  return session().packs.find((pack) => pack.name === name);
}

export function may(role: Role): boolean {
  return ROLES.indexOf(session().me.role) >= ROLES.indexOf(role);
}

/** Whether the token may do what concerns every title. */
export function mayOperate(): boolean {
  return may("admin") && session().me.titles === null;
}
