// One stream of the router's events, open only while a view follows it and the tab is in sight.
// A browser opens six connections to a host at most, so hidden tabs must not hold one each.

import { Store } from "../lib/store";
import { request } from "./client";
import type { RunEvent } from "./types";

/** With no event, some may have been missed. */
type Listener = (event?: RunEvent) => void;

const RECONNECT_MS = 2000;
const listeners = new Set<Listener>();
let stream: AbortController | undefined;

export const connection = new Store<"idle" | "live" | "lost">("idle");

async function read(signal: AbortSignal) {
  const { body } = await request("v1/events", { signal });
  if (!body) return;
  connection.set("live");
  for (const listener of listeners) listener();
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      const event: RunEvent = JSON.parse(line);
      for (const listener of listeners) listener(event);
    }
  }
}

async function keepReading(signal: AbortSignal) {
  while (!signal.aborted) {
    // Whatever ended the stream, the cure is to open it again.
    await read(signal).catch(() => {});
    if (signal.aborted) return;
    connection.set("lost");
    await new Promise((resume) => setTimeout(resume, RECONNECT_MS));
  }
}

function openOrClose() {
  const isWanted = listeners.size > 0 && !document.hidden;
  if (isWanted && !stream) {
    stream = new AbortController();
    void keepReading(stream.signal);
  } else if (!isWanted && stream) {
    stream.abort();
    stream = undefined;
    connection.set("idle");
  }
}

document.addEventListener("visibilitychange", openOrClose);

/** Returns the function that stops following. */
export function follow(listener: Listener): () => void {
  listeners.add(listener);
  openOrClose();
  return () => {
    listeners.delete(listener);
    // The next view may want the same stream.
    setTimeout(openOrClose, 200);
  };
}

export function startsOrEndsRun(event: RunEvent): boolean {
  return event.kind === "run_start" || event.kind === "run_end";
}

export function concernsTitles(event: RunEvent): boolean {
  return event.kind === "alert" || event.kind === "run_end";
}
