// Runs TypeScript files with a Node that cannot read them itself. Other arguments go to Node.

import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { build } from "esbuild";

const OUT = "node_modules/.cache/compiled";
const given = process.argv.slice(2);
const entryPoints = given.filter((argument) => argument.endsWith(".ts"));
const flags = given.filter((argument) => !argument.endsWith(".ts"));

await build({
  entryPoints,
  outdir: OUT,
  outExtension: { ".js": ".mjs" },
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  sourcemap: "inline",
});
const compiled = entryPoints.map((path) => `${OUT}/${basename(path, ".ts")}.mjs`);
const { status } = spawnSync(process.execPath, ["--enable-source-maps", ...flags, ...compiled], { stdio: "inherit" });
process.exitCode = status ?? 1;
