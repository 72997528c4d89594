// Real Questline processes, each install with a folder of its own.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import type { Run, RunRequest } from "../../src/api/types";

const PATIENCE_MS = 60_000;

/** npm runs its scripts in the console's folder. */
export function inRepository(path: string): string {
  return resolve("../..", path);
}

const PROGRAM =
  process.env.CONSOLE_PROGRAM ?? join(process.env.CARGO_TARGET_DIR ?? inRepository("target"), "debug/questline");

export async function eventually(what: string, holds: () => Promise<unknown>) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds().catch(() => false))) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await new Promise((resume) => setTimeout(resume, 50));
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function stop(child: ChildProcess | undefined) {
  if (child?.kill("SIGKILL")) await once(child, "exit");
}

export class Install {
  readonly folder = mkdtempSync(join(tmpdir(), "questline-console-"));
  url = "";
  token = "";
  router: ChildProcess | undefined;
  private children: ChildProcess[] = [];
  private env: NodeJS.ProcessEnv;

  /** `settings` are environment variables, without their `QUESTLINE_`. */
  constructor(settings: Record<string, string> = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(QUESTLINE|MSO|OTEL)_/.test(name));
    this.env = Object.fromEntries(inherited);
    this.set({ DATA_DIR: join(this.folder, "data"), ...settings });
  }

  /** Holds for the processes that start later. */
  set(settings: Record<string, string>) {
    for (const [name, value] of Object.entries(settings)) this.env[`QUESTLINE_${name}`] = value;
  }

  write(name: string, content: string): string {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** Runs a command to its end, and gives what it printed. */
  async command(...words: string[]): Promise<string> {
    return (await promisify(execFile)(PROGRAM, words, { cwd: this.folder, env: this.env })).stdout.trim();
  }

  start(words: string[], program = PROGRAM): ChildProcess {
    const child = spawn(program, words, { cwd: this.folder, env: this.env, stdio: "ignore" });
    this.children.push(child);
    return child;
  }

  /** Starts the router, at its old address if it had one. */
  async serve(command: "serve" | "router" = "serve") {
    this.url ||= `http://127.0.0.1:${await freePort()}`;
    this.router = this.start([command, "--listen", new URL(this.url).host]);
    await eventually("the router is ready", async () => (await fetch(`${this.url}/readyz`)).ok);
  }

  /** Starts NATS and Redis, and gives the functions that stop Redis and start it again. */
  async startStores() {
    const { stdout } = await promisify(execFile)(inRepository("scripts/get-servers"));
    const [nats, redis] = [String(await freePort()), String(await freePort())];
    const startRedis = () =>
      this.start(["--bind", "127.0.0.1", "--port", redis, "--appendonly", "yes"], join(stdout.trim(), "redis-server"));
    this.start(
      ["--addr", "127.0.0.1", "--port", nats, "--jetstream", "--store_dir", this.folder],
      join(stdout.trim(), "nats-server"),
    );
    const first = startRedis();
    this.set({ NATS_URL: `nats://127.0.0.1:${nats}`, REDIS_URL: `redis://127.0.0.1:${redis}` });
    return { stopRedis: () => stop(first), startRedis };
  }

  async api<Answer>(path: string, method = "GET", body?: object): Promise<Answer> {
    const headers = {
      "content-type": "application/json",
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    const response = await fetch(`${this.url}/v1/${path}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text || "null");
  }

  submit(request: RunRequest): Promise<Run> {
    return this.api("runs", "POST", request);
  }

  async close() {
    await Promise.all(this.children.map(stop));
    rmSync(this.folder, { recursive: true });
  }
}
