import type { ToolInfo } from 'sharpscope';
import { Analysis, type Listener } from '../analysis/analysis';
import { decode, normalizeLineEnds } from '../source/decode';
import type { Folder } from './folder';

const LARGEST_SHOWN_MB = 20;
/** To send a file to a worker, the browser looks up its size on disk, and the page stands still meanwhile. */
const FILES_AT_ONCE = 50;

/** A folder with its analysis, and the edits that lie over it in memory. Paths are relative to the folder. */
export class OpenFolder {
  readonly analysis: Analysis;
  readonly #listener: Listener;
  readonly #edits = new Map<string, string>();
  #folder: Folder = { root: '', files: new Map() };

  constructor(listener: Listener) {
    this.#listener = listener;
    this.analysis = new Analysis(listener);
  }

  async open(folder: Folder): Promise<ToolInfo[]> {
    await this.#handOver(folder);
    return this.analysis.ask('open', { root: folder.root, solution: folder.solution });
  }

  get root(): string {
    return this.#folder.root;
  }

  get paths(): string[] {
    return Array.from(this.#folder.files.keys(), (path) => path.slice(this.root.length + 1));
  }

  /** Lists the files anew, for `reload_solution` to read. Returns false if the browser does not allow that. */
  async readAgain(): Promise<boolean> {
    if (!this.#folder.readAgain) return false;
    await this.#handOver(await this.#folder.readAgain());
    return true;
  }

  isEdited(path: string): boolean {
    return this.#edits.has(path);
  }

  /** Without a text, the file's edits are discarded. Every later question sees the change. */
  edit(path: string, text: string | undefined): Promise<void> {
    if (text === undefined) this.#edits.delete(path);
    else this.#edits.set(path, text);
    return this.analysis.ask('edit', `${this.root}/${path}`, text);
  }

  /** The text that the analysis has of a file. */
  async text(path: string): Promise<string> {
    const text = this.#edits.get(path) ?? normalizeLineEnds(decode(await this.#bytes(`${this.root}/${path}`)));
    if (text.includes('\0')) throw new Error('This is not a text file.');
    return text;
  }

  async #handOver(folder: Folder): Promise<void> {
    this.#folder = folder;
    await this.analysis.ask('clearFiles');
    const files = [...folder.files];
    for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
      await this.analysis.ask('addFiles', new Map(files.slice(start, start + FILES_AT_ONCE)));
    }
  }

  async #bytes(path: string): Promise<Uint8Array> {
    const file = this.#folder.files.get(path);
    if (!file) throw new Error('This file is not in the opened folder. It is generated, or lies outside.');
    if (file.size > LARGEST_SHOWN_MB * 2 ** 20) throw new Error(`This file is larger than ${LARGEST_SHOWN_MB} MB.`);
    try {
      return new Uint8Array(await file.arrayBuffer());
    } catch {
      this.#listener.onChangedOnDisk(path);
      const bytes = await this.analysis.ask('lastRead', path);
      if (!bytes) throw new Error('This file has changed on disk. Open the folder again to see it.');
      return bytes;
    }
  }
}
