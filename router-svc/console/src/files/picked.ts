// The files that a user chose or dropped.

/** `path` is below the place that was chosen, and starts with a folder's name if that was a folder. */
export type Picked = { path: string; file: File };

function isHidden(path: string): boolean {
  return path
    .split("/")
    .slice(1)
    .some((part) => part.startsWith("."));
}

export function pickedIn(input: HTMLInputElement): Picked[] {
  const picked = [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  // Otherwise the browser would say nothing when the same file is chosen again.
  input.value = "";
  return picked.filter(({ path }) => !isHidden(path));
}

async function filesBelow(entry: FileSystemEntry): Promise<Picked[]> {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ path, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return found.flat();
    for (const inner of entries) found.push(await filesBelow(inner));
  }
}

export async function droppedIn(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return [...transfer.files].map((file) => ({ path: file.name, file }));
  return (await Promise.all(entries.map(filesBelow))).flat();
}
