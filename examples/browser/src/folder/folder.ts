/** Handles to a folder's files. No content is read until the analysis asks for it. */
export interface Folder {
  /** Such as `/shop`. */
  root: string;
  /** By absolute path. */
  files: Map<string, Blob>;
  /** The one to open first, if the analysis is not to choose. */
  solution?: string;
  /** The folder as it is now. A browser allows that for a dropped folder, but not for a picked one. */
  readAgain?: () => Promise<Folder>;
}

/** Large, and never part of a solution. */
const SKIPPED = new Set(['.git', '.vs', 'node_modules']);

export function pickedFolder(picked: readonly File[]): Folder {
  const name = picked[0]?.webkitRelativePath.split('/')[0];
  if (!name) throw new Error('That folder has no files.');
  const wanted = picked.filter((file) => !file.webkitRelativePath.split('/').some((part) => SKIPPED.has(part)));
  return { root: `/${name}`, files: new Map(wanted.map((file) => [`/${file.webkitRelativePath}`, file])) };
}

export async function droppedFolder(entries: readonly FileSystemEntry[]): Promise<Folder> {
  const [entry] = entries;
  if (entries.length !== 1 || !entry?.isDirectory) throw new Error('Drop one folder: the one that holds the solution.');
  const files = new Map<string, Blob>();
  await collect(entry, files);
  return { root: entry.fullPath, files, readAgain: () => droppedFolder(entries) };
}

async function collect(entry: FileSystemEntry, files: Map<string, Blob>): Promise<void> {
  if (entry.isFile) {
    // A broken link must not stop the rest from loading.
    const file = await new Promise<File | undefined>((resolve) =>
      (entry as FileSystemFileEntry).file(resolve, () => resolve(undefined)),
    );
    if (file) files.set(entry.fullPath, file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A reader gives a folder in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    await Promise.all(batch.filter(({ name }) => !SKIPPED.has(name)).map((child) => collect(child, files)));
  }
}
