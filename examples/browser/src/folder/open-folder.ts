import type { ToolInfo } from 'sharpscope';
import { Analysis, type Listener } from '../analysis/analysis';
import { decode, normalizeLineEnds } from '../source/decode';
import type { Folder } from './folder';

const LARGEST_SHOWN_MB = 20;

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

  open(folder: Folder): Promise<ToolInfo[]> {
    this.#folder = folder;
    return this.analysis.ask('open', { root: folder.root, files: folder.files, solution: folder.solution });
  }

  get root(): string {
    return this.#folder.root;
  }

  get paths(): string[] {
    return Array.from(this.#folder.files.keys(), (path) => path.slice(this.root.length + 1));
  }

  /** Returns false if the browser does not allow it. */
  async readAgain(): Promise<boolean> {
    if (!this.#folder.readAgain) return false;
    this.#folder = await this.#folder.readAgain();
    await this.analysis.ask('setFiles', this.#folder.files);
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
