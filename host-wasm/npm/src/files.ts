/** Bytes are decoded as a file on disk would be. */
export type FileContent = string | Uint8Array;

/** Contents by path. A relative path is taken from `/`. */
export type FileMap = ReadonlyMap<string, FileContent> | Readonly<Record<string, FileContent>>;

export interface FolderEntry {
  name: string;
  /** For a symbolic link, the kind of its target. `other` is never read. */
  kind: 'file' | 'folder' | 'other';
  /** For a symbolic link, the absolute path that it finally leads to. */
  link?: string;
}

type Eventually<T> = T | undefined | null | Promise<T | undefined | null>;

/**
 * Where files come from. Paths are absolute and use `/`. Give nothing for what does not exist, and throw for what
 * cannot be read: the message becomes the reason that `doctor` shows.
 */
export interface FileProvider {
  read(path: string): Eventually<FileContent>;
  /** It is also asked about each folder above the workspace, and may throw for those. */
  list(path: string): Eventually<readonly FolderEntry[]>;
}

/** Thrown by a provider that knows a file's size without reading it. */
export class FileTooLarge extends Error {
  constructor(readonly size: number) {
    super(`it has ${size} bytes`);
  }
}

/** An absolute path with `/` and no dots. */
export function resolvePath(base: string, path: string): string {
  const slashed = path.replaceAll('\\', '/');
  const full = /^(\/|[a-z]:\/)/i.test(slashed) ? slashed : `${base.replace(/\/$/, '')}/${slashed}`;
  const root = /^(\/\/[^/]+\/|[a-z]:\/|\/)/i.exec(full)?.[0] ?? '/';
  const names: string[] = [];
  for (const name of full.slice(root.length).split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return root.replace(/^[a-z]:/, (drive) => drive.toUpperCase()) + names.join('/');
}

/** The folder and the name; nothing for a root. */
export function splitPath(path: string): [string, string] | undefined {
  const slash = path.lastIndexOf('/');
  if (slash === path.length - 1) return undefined;
  return [resolvePath('/', path.slice(0, slash + 1)), path.slice(slash + 1)];
}
