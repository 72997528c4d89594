// The files of a run that is being prepared: it uploads them, and finds their roles.

import { messageOf } from "../api/client";
import { session } from "../api/session";
import { upload } from "../api/transfer";
import type { BlobRef, InputFile, Pack } from "../api/types";
import { eachInPool } from "../lib/pool";
import { Store } from "../lib/store";
import { t } from "../words";
import { type Candidate, headerOf, judge, mainRoles, otherTables } from "./judge";
import { type Part, partsOf } from "./parts";
import type { Picked } from "./picked";

/** Where a role came from. A guess is from the name's ending, when no pack could read the file. */
export type Basis = "name" | "content" | "guess" | "user" | "kept";

export type Entry = {
  id: number;
  name: string;
  size: number;
  fileCount?: number;
  role?: string;
  basis?: Basis;
  /** Set once the upload has ended well. */
  blob?: BlobRef;
  progress?: number;
  error?: string;
  header?: string[];
};

type Arrival = { id: number; part: Part; signal: AbortSignal };

export class Tray extends Store<Entry[]> {
  private lastId = 0;
  private stops = new Map<number, AbortController>();
  private work: Promise<unknown> = Promise.resolve();

  constructor(kept: InputFile[]) {
    super([]);
    this.value = kept.map((file) => ({ ...file, id: ++this.lastId, size: file.blob.size, basis: "kept" }));
  }

  /** The pack that has most of the files' roles. */
  pack(): Pack | undefined {
    const fit = (pack: Pack) =>
      this.value.filter((entry) => pack.files.some((role) => role.name === entry.role)).length;
    return session()
      .packs.filter(fit)
      .sort((a, b) => fit(b) - fit(a))[0];
  }

  /** Undefined while any file is on its way, or has failed. */
  files(): InputFile[] | undefined {
    const ready = this.value.flatMap(({ role, name, blob }) => (role && blob ? [{ role, name, blob }] : []));
    return ready.length === this.value.length ? ready : undefined;
  }

  /** Waits for every upload, so that a run never starts without one of its files. */
  async settled(): Promise<InputFile[]> {
    for (let awaited: unknown; awaited !== this.work; ) {
      awaited = this.work;
      await awaited;
    }
    const files = this.files();
    if (!files) throw new Error(t("uploadFailed"));
    return files;
  }

  /** A file takes the place of one with the same name. `title` goes with the inspections. */
  add(picked: Picked[], title: string | undefined) {
    const roles = session().packs.flatMap((pack) => pack.files);
    const arrivals = partsOf(picked, roles).map((part) => this.enter(part));
    this.work = this.work.then(async () => {
      await eachInPool(arrivals, (arrival) => this.send(arrival));
      await this.findRoles(arrivals, title);
    });
  }

  change(id: number, changes: Partial<Entry>) {
    this.set(this.value.map((entry) => (entry.id === id ? { ...entry, ...changes } : entry)));
  }

  remove(id: number) {
    this.stops.get(id)?.abort();
    this.set(this.value.filter((entry) => entry.id !== id));
  }

  stop() {
    for (const stop of this.stops.values()) stop.abort();
  }

  private enter(part: Part): Arrival {
    const { name, role, files } = part;
    const earlier = this.value.find((entry) => entry.name === name);
    const chosen = earlier?.basis === "user" || earlier?.basis === "kept" ? earlier : undefined;
    if (earlier) this.remove(earlier.id);
    const id = ++this.lastId;
    const stop = new AbortController();
    this.stops.set(id, stop);
    const known = chosen ? { role: chosen.role, basis: "user" as const } : role ? { role, basis: "name" as const } : {};
    const size = files.reduce((sum, { file }) => sum + file.size, 0);
    const fileCount = name.endsWith("/") ? files.length : undefined;
    this.set([...this.value, { id, name, size, fileCount, progress: 0, ...known }]);
    return { id, part, signal: stop.signal };
  }

  private async send({ id, part, signal }: Arrival) {
    if (signal.aborted) return;
    try {
      const blob = await upload(part.content, { signal, onProgress: (progress) => this.change(id, { progress }) });
      this.change(id, { blob, header: await headerOf(part.files[0]?.file ?? part.content) });
    } catch (error) {
      this.change(id, { error: messageOf(error) });
    }
  }

  private async findRoles(arrivals: Arrival[], title: string | undefined) {
    const undecided = (id: number) => this.value.find((entry) => entry.id === id && !entry.role);
    const mains = ({ part }: Arrival) =>
      mainRoles(
        session().packs,
        part.files.map(({ path }) => path),
      );
    const tryRoles = (candidatesOf: (arrival: Arrival) => Candidate[]) =>
      eachInPool(arrivals, async (arrival) => {
        const { id, part, signal } = arrival;
        const blob = undecided(id)?.blob;
        const found = blob && (await judge({ name: part.name, blob, title }, candidatesOf(arrival), signal));
        if (found && undecided(id)) this.change(id, { role: found.role.name, basis: "content" });
      });
    await tryRoles(mains);
    const pack = this.pack();
    if (pack) await tryRoles(() => otherTables(pack));
    for (const arrival of arrivals.filter(({ id }) => undecided(id))) {
      const role = pack?.files[0] ?? mains(arrival)[0]?.role;
      this.change(arrival.id, { role: role?.name, basis: "guess" });
    }
  }
}
