// Packs a folder as the tar archive that the router takes.

import type { Picked } from "./picked";

const BLOCK = 512;
const NAME_BYTES = 100;
const encoder = new TextEncoder();

function header(name: Uint8Array, size: number, kind: "0" | "L"): Uint8Array<ArrayBuffer> {
  const block = new Uint8Array(BLOCK);
  const write = (at: number, text: string) => block.set(encoder.encode(text), at);
  const octal = (value: number, digits: number) => value.toString(8).padStart(digits, "0");
  block.set(name.subarray(0, NAME_BYTES));
  write(100, octal(0o644, 7));
  // No owner and no time, so that the same folder always has the same hash.
  for (const at of [108, 116]) write(at, octal(0, 7));
  write(124, octal(size, 11));
  write(136, octal(0, 11));
  write(148, " ".repeat(8));
  write(156, kind);
  write(257, "ustar  ");
  write(
    148,
    `${octal(
      block.reduce((sum, byte) => sum + byte, 0),
      6,
    )}\0`,
  );
  return block;
}

function member(name: Uint8Array, content: Blob, kind: "0" | "L"): BlobPart[] {
  return [header(name, content.size, kind), content, new Uint8Array((BLOCK - (content.size % BLOCK)) % BLOCK)];
}

/** The files are not read until the archive is sent, so a large folder takes no memory. */
export function tar(files: Picked[]): Blob {
  const inOrder = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const parts = inOrder.flatMap(({ path, file }) => {
    const name = encoder.encode(path);
    // GNU tar puts a long name in a member of its own.
    const longName =
      name.length > NAME_BYTES ? member(encoder.encode("././@LongLink"), new Blob([name, "\0"]), "L") : [];
    return [...longName, ...member(name, file, "0")];
  });
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}
