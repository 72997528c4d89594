// Loads one thing, again when asked, and again by itself after an outage.

import { ApiError } from "../api/client";

export type Outcome<Data> = { data: Data } | { error: unknown };

const SHORTEST_PAUSE_MS = 500;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5000;
/** A slow answer is asked for less often, so that a busy router is not kept busy. */
const PAUSE_PER_MS_TAKEN = 3;

export class Loader<Data> {
  private current: AbortController | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isStale = false;
  private isStopped = false;
  private pauseMs = SHORTEST_PAUSE_MS;
  private retryMs = FIRST_RETRY_MS;

  constructor(
    private load: (signal: AbortSignal) => Promise<Data>,
    private tell: (outcome: Outcome<Data>) => void,
  ) {}

  /** Loads at once, in place of any load that is under way. */
  async now() {
    if (this.isStopped) return;
    this.cancel();
    const own = new AbortController();
    const started = performance.now();
    this.current = own;
    const outcome = await this.load(own.signal).then(
      (data) => ({ data }),
      (error: unknown) => ({ error }),
    );
    if (own.signal.aborted) return;
    this.current = undefined;
    this.pauseMs = Math.max(SHORTEST_PAUSE_MS, (performance.now() - started) * PAUSE_PER_MS_TAKEN);
    this.tell(outcome);
    if ("error" in outcome && outcome.error instanceof ApiError && outcome.error.isPassing) {
      this.after(this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
      return;
    }
    this.retryMs = FIRST_RETRY_MS;
    if (this.isStale) this.soon();
  }

  /** Any number of calls close together cause one load. */
  soon() {
    this.isStale = true;
    if (!this.current && this.timer === undefined) this.after(this.pauseMs);
  }

  /** Forgets a load that was only planned. */
  rest() {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.isStale = false;
  }

  stop() {
    this.isStopped = true;
    this.cancel();
  }

  private after(ms: number) {
    this.timer = setTimeout(() => this.now(), ms);
  }

  private cancel() {
    this.current?.abort();
    this.rest();
  }
}
