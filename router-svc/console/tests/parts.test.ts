// The parts of the console that need no browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import type { FileRole } from "../src/api/types";
import { partsOf } from "../src/files/parts";
import type { Picked } from "../src/files/picked";
import { tar } from "../src/files/tar";
import { csvRows } from "../src/lib/csv";

function picked(...paths: string[]): Picked[] {
  return paths.map((path) => ({ path, file: new Blob([path]) as File }));
}

test("tar reads an archive with long and accented names", async () => {
  const paths = ["a.txt", `${"cốt truyện/".repeat(12)}b.txt`];
  const input = Buffer.from(await tar(picked(...paths)).arrayBuffer());
  for (const path of paths) assert.equal(execFileSync("tar", ["-xOf", "-", path], { input }).toString(), path);
});

test("a folder is split by the names in it, and the less trusted name wins", () => {
  const role = (name: string, ...folder_names: string[]) => ({ name, folders: true, folder_names }) as FileRole;
  const roles = [role("canon"), role("community", "fan theories")];
  const files = picked("g/canon/a.md", "g/canon/Fan_Theories/b.md", "g/misc/c.md", "plain/x/d.md", "plain/e.md");
  assert.deepEqual(
    partsOf(files, roles).map((part) => [part.name, part.role, part.files.length]),
    [
      ["g/canon/", "canon", 1],
      ["g/canon/Fan_Theories/", "community", 1],
      ["g/misc/", undefined, 1],
      ["plain/", undefined, 2],
    ],
  );
});

test("an account's name comes out of CSV as it went in", () => {
  assert.deepEqual(csvRows('"a,""b""\nc",1\n\'=d,\n\'e,2'), [
    ['a,"b"\nc', "1"],
    ["=d", ""],
    ["'e", "2"],
  ]);
});
