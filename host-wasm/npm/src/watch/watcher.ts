import { setImmediate as nextTurn } from 'node:timers/promises';
import { diskProvider } from '../disk.js';
import type { FileProvider, FolderEntry } from '../files.js';
import type { ChangeSource } from '../workspace.js';
import { Events } from './events.js';
import { child, Stamps } from './stamps.js';

export type Freshness = 'watch' | 'poll' | 'fixed';

/** Stands for every path. */
const EVERYTHING = '/';

/** The disk, and what has changed among the files that loads read from it. It works as the native binary's does. */
export class DiskWatcher implements ChangeSource, FileProvider {
  isLoading = false;
  readonly #isFixed: boolean;
  /** While there are events, only what they can miss: links, and files with several names. */
  readonly #stamps = new Stamps();
  readonly #log: (line: string) => void;
  #events: Events | undefined;
  #pollingReason = '';
  #mustCompareAll = false;
  #overflows = 0;

  constructor(freshness: Freshness, log: (line: string) => void = () => {}) {
    this.#isFixed = freshness === 'fixed';
    this.#log = log;
    if (freshness === 'poll') this.#pollingReason = '--poll was given';
    else if (process.platform !== 'linux') this.#pollingReason = "this system's change events can come late";
    else if (!this.#isFixed) this.#events = new Events();
  }

  read(path: string): Uint8Array | undefined {
    if (!this.#watch((events) => events.watchName(path))) return diskProvider.read(path);
    if (!this.#events) this.#stamps.take('file', path);
    return diskProvider.read(path, ({ nlink }) => nlink > 1 && this.#stamps.take('file', path));
  }

  list(path: string): FolderEntry[] | undefined {
    if (!this.#watch((events) => events.watchFolder(path))) return diskProvider.list(path);
    if (!this.#events) this.#stamps.take('folder', path);
    const entries = diskProvider.list(path);
    for (const { name, kind, link } of entries ?? []) {
      if (link || kind === 'other') this.#stamps.take('link', child(path, name));
    }
    return entries;
  }

  /** Returns whether what is read now is to be kept fresh. */
  #watch(add: (events: Events) => string | undefined): boolean {
    if (this.#isFixed || !this.isLoading) return false;
    const reason = this.#events && add(this.#events);
    if (reason) {
      this.#log(`sharpscope polls for changes at each call, because ${reason}`);
      this.close();
      [this.#pollingReason, this.#mustCompareAll] = [reason, true];
    }
    return true;
  }

  async changes(): Promise<string[]> {
    if (this.#isFixed) return [];
    // The kernel queues an event before the write returns, and between two turns the event loop reads that queue dry.
    await nextTurn();
    await nextTurn();
    let changed = this.#events ? this.#events.drain() : [];
    if (!changed) {
      this.close();
      [this.#events, this.#mustCompareAll] = [new Events(), true];
      this.#overflows += 1;
    }
    // Reading everything again also puts all of it under watch again.
    if (!changed || this.#mustCompareAll) [changed, this.#mustCompareAll] = [[EVERYTHING], false];
    return [...changed, ...this.#stamps.changed()];
  }

  describe(): string {
    if (this.#isFixed) return 'fixed until reload_solution (--no-watch)';
    const mode = this.#events ? 'watching' : `polling at each call, because ${this.#pollingReason}`;
    if (this.#overflows === 0) return mode;
    return `${mode}; after each overflow of the event queue (${this.#overflows}), every file was compared`;
  }

  close(): void {
    this.#events?.close();
    this.#events = undefined;
  }
}
