// Gives a component data from the router, and keeps it current.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { get } from "../api/client";
import { follow } from "../api/events";
import type { RunEvent } from "../api/types";
import { Loader } from "./loader";

export type Loaded<Data> = {
  /** While `isStale`, this is what the last key gave. */
  data: Data | undefined;
  error: unknown;
  isStale: boolean;
  reload: () => Promise<void>;
};

export type Liveness<Data> = {
  /** The events after which the data may have changed. */
  after?: (event: RunEvent) => boolean;
  /** For what changes with no event. */
  everyMs?: number;
  /** Data that passes this no longer changes by itself. */
  until?: (data: Data) => boolean;
};

/** Loads again whenever `key` changes. */
export function useLoad<Data>(
  key: string,
  load: (signal: AbortSignal) => Promise<Data>,
  liveness: Liveness<Data> = {},
): Loaded<Data> {
  const [state, setState] = useState<{ key?: string; data?: Data; error?: unknown }>({});
  const latest = useRef({ load, liveness });
  latest.current = { load, liveness };
  const loader = useMemo(
    () =>
      new Loader<Data>(
        (signal) => latest.current.load(signal),
        // What was loaded stays in view through an outage, but not under another key.
        (outcome) => setState((old) => ({ key, data: old.key === key ? old.data : undefined, ...outcome })),
      ),
    [key],
  );
  useLayoutEffect(() => {
    void loader.now();
    return () => loader.stop();
  }, [loader]);

  const isSettled = state.data !== undefined && liveness.until?.(state.data);
  useLayoutEffect(() => {
    if (isSettled && state.key === key && state.error === undefined) loader.rest();
  }, [state]);
  const follows = !isSettled && liveness.after !== undefined;
  const everyMs = isSettled ? undefined : liveness.everyMs;
  useLayoutEffect(() => {
    if (follows) return follow((event) => (!event || latest.current.liveness.after?.(event)) && loader.soon());
  }, [loader, follows]);
  useLayoutEffect(() => {
    if (!everyMs) return;
    const timer = setInterval(() => document.hidden || loader.soon(), everyMs);
    return () => clearInterval(timer);
  }, [loader, everyMs]);

  const isStale = state.key !== key;
  return { data: state.data, error: isStale ? undefined : state.error, isStale, reload: () => loader.now() };
}

export function useGet<Data>(url: string, liveness?: Liveness<Data>): Loaded<Data> {
  return useLoad(url, (signal) => get<Data>(url, signal), liveness);
}
