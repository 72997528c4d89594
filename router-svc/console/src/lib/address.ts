// The view's address, which is the part of the page's after `#`.

import { type Query, withQuery } from "./paths";
import { Store, useStore } from "./store";

export type Address = { base: string; parts: string[]; query: Record<string, string | undefined> };

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function read(): Address {
  const [base = "", ...search] = (location.hash || "#/").split("?");
  const parts = base.split("/").slice(1).filter(Boolean).map(decoded);
  return { base, parts, query: Object.fromEntries(new URLSearchParams(search.join("?"))) };
}

export const address = new Store(read());
addEventListener("hashchange", () => address.set(read()));

export function useQuery(): Address["query"] {
  return useStore(address).query;
}

export function go(to: string) {
  location.hash = to;
}

/** Changes filters without adding to the history. The list goes back to its first page, unless `offset` is given. */
export function setQuery(changes: Query) {
  const { base, query } = address.value;
  history.replaceState(history.state, "", withQuery(base, { ...query, offset: 0, ...changes }));
  address.set(read());
}

/** A whole number from the address, or 0. */
export function offsetOf(query: Address["query"]): number {
  return Math.max(0, Number.parseInt(query.offset ?? "", 10) || 0);
}
