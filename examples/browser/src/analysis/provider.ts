import type { FileContent, FileProvider, FolderEntry } from 'sharpscope';
import { BatchReader } from './batch-reader';

/** A folder's files, under the edits that were made in the page. */
export class FolderProvider implements FileProvider {
  readonly edits = new Map<string, string>();
  /** A browser refuses to read a file that has changed since it was picked. Without these, it would drop out. */
  readonly lastRead = new Map<string, Uint8Array>();
  readonly #onChangedOnDisk: (path: string) => void;
  readonly #folders = new Map<string, FolderEntry[]>();
  readonly #files = new Map<string, Blob>();
  readonly #reader = new BatchReader();

  constructor(onChangedOnDisk: (path: string) => void) {
    this.#onChangedOnDisk = onChangedOnDisk;
  }

  /** The edits stay. */
  clearFiles(): void {
    this.#files.clear();
    this.#folders.clear();
  }

  addFiles(files: ReadonlyMap<string, Blob>): void {
    for (const [path, file] of files) {
      this.#files.set(path, file);
      this.#add(path, 'file');
    }
  }

  list(path: string): FolderEntry[] | undefined {
    return this.#folders.get(path);
  }

  async read(path: string): Promise<FileContent | undefined> {
    const file = this.#files.get(path);
    if (!file || this.edits.has(path)) return this.edits.get(path);
    try {
      this.lastRead.set(path, await this.#reader.read(file));
    } catch {
      this.#onChangedOnDisk(path);
      if (!this.lastRead.has(path)) throw new Error('it has changed on disk since the folder was opened');
    }
    return this.lastRead.get(path);
  }

  #add(path: string, kind: FolderEntry['kind']): void {
    const slash = path.lastIndexOf('/');
    const parent = path.slice(0, slash) || '/';
    if (!this.#folders.has(parent)) {
      this.#folders.set(parent, []);
      if (parent !== '/') this.#add(parent, 'folder');
    }
    this.#folders.get(parent)?.push({ name: path.slice(slash + 1), kind });
  }
}
