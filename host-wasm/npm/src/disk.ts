import {
  closeSync,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { FileTooLarge, type FolderEntry } from './files.js';
import type { AnalysisOptions } from './options.js';

/** Far past what the module takes, which decides for smaller files. */
const LARGEST_READ = 256 << 20;

const reused = Buffer.allocUnsafe(1 << 20);

/** Synchronous, because Node's asynchronous calls cost several times more for thousands of small files. */
export const diskProvider = {
  /** The bytes hold only until the next read. `note` sees the file once it is open, before it is read. */
  read: (path: string, note?: (stats: Stats) => void): Uint8Array | undefined => unlessAbsent(() => read(path, note)),
  list: (path: string): FolderEntry[] | undefined =>
    unlessAbsent(() => readdirSync(path, { withFileTypes: true }).map((entry) => describe(path, entry))),
};

function unlessAbsent<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw code === 'EACCES' || code === 'EPERM' ? new Error('permission to read it is denied') : error;
  }
}

function read(path: string, note?: (stats: Stats) => void): Uint8Array {
  const file = openSync(path, 'r');
  try {
    const stats = fstatSync(file);
    note?.(stats);
    const { size } = stats;
    if (size > LARGEST_READ) throw new FileTooLarge(size);
    const bytes = size <= reused.length ? reused : Buffer.allocUnsafe(size);
    let filled = 0;
    for (let count = -1; filled < size && count !== 0; filled += count)
      count = readSync(file, bytes, filled, size - filled, filled);
    return bytes.subarray(0, filled);
  } finally {
    closeSync(file);
  }
}

function kindOf(entry: Dirent | Stats): FolderEntry['kind'] {
  if (entry.isFile()) return 'file';
  return entry.isDirectory() ? 'folder' : 'other';
}

function describe(folder: string, entry: Dirent): FolderEntry {
  const link = entry.isSymbolicLink() ? realPath(join(folder, entry.name)) : undefined;
  return { name: entry.name, kind: kindOf((link && statSync(link, { throwIfNoEntry: false })) || entry), link };
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** With links resolved, if it exists. */
export function absolute(path: string): string {
  return realPath(path) ?? resolve(path);
}

export function hostOs(): AnalysisOptions['os'] {
  if (process.platform === 'win32') return 'windows';
  return process.platform === 'darwin' ? 'macos' : 'linux';
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
