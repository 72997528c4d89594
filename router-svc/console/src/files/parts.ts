// Splits what was picked into the parts that each have one role.

import type { FileRole } from "../api/types";
import { groupsOf } from "../lib/groups";
import type { Picked } from "./picked";
import { tar } from "./tar";

/** A folder's name ends in a slash. `role` is set when a name tells it. */
export type Part = { name: string; content: Blob; files: Picked[]; role?: string };

/** With more unnamed things than this beside a folder's named subfolders, they stay together. */
const MOST_LOOSE_PARTS = 12;

function plain(name: string): string {
  return name.normalize().toLowerCase().replace(/[_-]/g, " ");
}

/** Of several named folders in a path, the role that the pack lists last wins: `canon/forum/` is not canon. */
function namedFolder(path: string, roles: FileRole[]): { name: string; role: string } | undefined {
  const folders = path.split("/").slice(0, -1);
  for (const role of roles.filter(({ folders }) => folders).reverse()) {
    const names = [role.name, ...(role.folder_names ?? [])].map(plain);
    const depth = folders.findIndex((folder) => names.includes(plain(folder)));
    if (depth >= 0) return { name: `${folders.slice(0, depth + 1).join("/")}/`, role: role.name };
  }
  return undefined;
}

/** The first `depth` parts of a path. */
function start(path: string, depth: number): string {
  const parts = path.split("/");
  return parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : path;
}

function roleOfFile(path: string, roles: FileRole[]): string | undefined {
  const stem = plain(path.split("/").at(-1)?.split(".")[0] ?? "");
  return roles.find((role) => plain(role.name) === stem)?.name;
}

function partOf(name: string, files: Picked[], roles: FileRole[]): Part {
  const [first] = files;
  if (first && !name.endsWith("/")) return { name, files, content: first.file, role: roleOfFile(name, roles) };
  const content = tar(files.map(({ path, file }) => ({ path: path.slice(name.length), file })));
  return { name, files, content, role: namedFolder(name, roles)?.role };
}

function partsOfOne(picked: Picked[], roles: FileRole[]): Part[] {
  const named = new Map(picked.map(({ path }) => [path, namedFolder(path, roles)?.name]));
  const unnamed = picked.filter(({ path }) => !named.get(path));
  const isMixed = unnamed.length < picked.length;
  const areFew = new Set(unnamed.map(({ path }) => start(path, 2))).size <= MOST_LOOSE_PARTS;
  const groups = groupsOf(picked, ({ path }) => named.get(path) ?? start(path, isMixed && areFew ? 2 : 1));
  return [...groups].map(([name, files]) => partOf(name, files, roles));
}

export function partsOf(picked: Picked[], roles: FileRole[]): Part[] {
  const byChoice = groupsOf(picked, ({ path }) => start(path, 1));
  const parts = [...byChoice.values()].flatMap((files) => partsOfOne(files, roles));
  return parts.sort((a, b) => a.name.localeCompare(b.name));
}
