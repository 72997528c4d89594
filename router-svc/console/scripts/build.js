// Bundles the console into dist. With --check, it fails if dist is stale and writes nothing.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const preactLicence = readFileSync("node_modules/preact/LICENSE", "utf8");
const { outputFiles } = await build({
  entryPoints: { app: "src/main.tsx", index: "src/index.html" },
  loader: { ".html": "copy" },
  banner: { js: `/*! Includes Preact.\n${preactLicence}*/` },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  charset: "utf8",
  target: ["chrome120", "firefox121", "safari17.4"],
  write: false,
});

mkdirSync("dist", { recursive: true });
for (const { path, text } of outputFiles) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is stale. Run \`npm run build\` in router-svc/console, and commit the result.`);
    process.exitCode = 1;
  }
}
