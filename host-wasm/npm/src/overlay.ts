import { type FileContent, type FileProvider, type FolderEntry, splitPath } from './files.js';

/** Files held in memory, over those of a provider if there is one. */
export class Overlay implements FileProvider {
  readonly #below: FileProvider | undefined;
  readonly #files = new Map<string, FileContent>();
  /** For each folder, the names that differ from the provider's. `null` hides one. */
  readonly #folders = new Map<string, Map<string, FolderEntry['kind'] | null>>();
  /** Paths at and under which the provider is no longer asked. */
  readonly #removed = new Set<string>();

  constructor(below: FileProvider | undefined) {
    this.#below = below;
  }

  write(path: string, content: FileContent): void {
    this.#files.set(path, content);
    let kind: FolderEntry['kind'] = 'file';
    for (let split = splitPath(path); split; split = splitPath(split[0])) {
      const names = this.#namesIn(split[0]);
      if (names.get(split[1]) === kind) break;
      names.set(split[1], kind);
      kind = 'folder';
    }
  }

  /** A file, or a folder with all that it holds. */
  remove(path: string): void {
    for (const name of [...(this.#folders.get(path)?.keys() ?? [])]) this.remove(`${path.replace(/\/$/, '')}/${name}`);
    this.#files.delete(path);
    this.#folders.delete(path);
    const split = splitPath(path);
    if (this.#below) this.#removed.add(path);
    if (split && this.#below) this.#namesIn(split[0]).set(split[1], null);
    else if (split) this.#folders.get(split[0])?.delete(split[1]);
  }

  read(path: string): ReturnType<FileProvider['read']> {
    return this.#files.get(path) ?? this.#providerOf(path)?.read(path);
  }

  list(path: string): ReturnType<FileProvider['list']> {
    const names = this.#folders.get(path);
    return names ? this.#merged(path, names) : this.#providerOf(path)?.list(path);
  }

  async #merged(path: string, names: Map<string, FolderEntry['kind'] | null>): Promise<FolderEntry[]> {
    const entries = new Map((await this.#providerOf(path)?.list(path))?.map((entry) => [entry.name, entry]));
    for (const [name, kind] of names) {
      if (kind === null) entries.delete(name);
      else entries.set(name, { name, kind });
    }
    return [...entries.values()];
  }

  #providerOf(path: string): FileProvider | undefined {
    for (let at: string | undefined = path; at && this.#removed.size > 0; at = splitPath(at)?.[0]) {
      if (this.#removed.has(at)) return undefined;
    }
    return this.#below;
  }

  #namesIn(folder: string): Map<string, FolderEntry['kind'] | null> {
    const names = this.#folders.get(folder) ?? new Map();
    this.#folders.set(folder, names);
    return names;
  }
}
