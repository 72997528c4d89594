// Finds a file's role by letting each pack try to read it.

import { inspect } from "../api/runs";
import type { BlobRef, FileRole, Pack } from "../api/types";

/** With no free worker there is no answer, and the name must do. */
const LONGEST_WAIT_MS = 15_000;

export type Candidate = { pack: Pack; role: FileRole };
export type Subject = { name: string; blob: BlobRef; title: string | undefined };

/** Each pack's main role, the likeliest for these names first. A role with no endings takes any name. */
export function mainRoles(packs: Pack[], names: string[]): Candidate[] {
  const hasEnding = (role: FileRole, name: string) =>
    name
      .toLowerCase()
      .split(".")
      .slice(1)
      .some((part) => role.endings.includes(part));
  const fit = ({ role }: Candidate) =>
    role.endings.length === 0 ? 0.5 : names.filter((name) => hasEnding(role, name)).length / names.length;
  const candidates = packs.flatMap((pack) => pack.files.slice(0, 1).map((role) => ({ pack, role })));
  return candidates.sort((a, b) => fit(b) - fit(a));
}

/** A pack's other tables, such as tickets beside a log. Only a role with fields can be told by its content. */
export function otherTables(pack: Pack): Candidate[] {
  return pack.files
    .slice(1)
    .filter((role) => role.fields.length > 0)
    .map((role) => ({ pack, role }));
}

/** The first candidate that reads the file, and finds it likely. */
export async function judge({ name, blob, title }: Subject, candidates: Candidate[], signal: AbortSignal) {
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(LONGEST_WAIT_MS)]);
  for (const candidate of candidates.filter(({ pack }) => pack.inspects)) {
    if (inTime.aborted) break;
    const files = [{ role: candidate.role.name, name, blob }];
    // A refusal is this candidate's answer: the file is not its kind.
    const reading = await inspect({ pack: candidate.pack.name, title, files }, inTime).catch(() => undefined);
    if (reading?.details.is_likely) return candidate;
  }
  return undefined;
}

/** A first guess at a table's columns, for a file that its pack refuses. */
export async function headerOf(file: Blob): Promise<string[]> {
  const [line = ""] = (await file.slice(0, 4096).text()).split(/\r?\n/);
  const names = line
    .replaceAll('"', "")
    .split(/[,;\t|]/)
    .map((name) => name.trim());
  return names.length > 1 ? names.filter((name) => /^[^\p{C}\uFFFD]{1,60}$/u.test(name)) : [];
}
