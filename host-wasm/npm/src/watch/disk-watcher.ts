import { statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { diskProvider } from '../disk.js';
import type { Session } from '../engine.js';
import type { FileProvider, FolderEntry } from '../files.js';
import type { ChangeSource } from '../workspace.js';
import { EventQueue } from './event-queue.js';

export type Freshness = 'watch' | 'poll' | 'fixed';

/** What the module calls. It is `Platform` in `core/hosting/src/watch/platform.rs`, and none of it may throw. */
interface Platform {
  /** Nothing where events can come late. */
  openQueue(): EventQueue | undefined;
  /** The device, the inode, the size and `ctime`. */
  stat(path: string): Float64Array | undefined;
  nowMs(): number;
  warn(line: string): void;
}

function stat(path: string): Float64Array | undefined {
  try {
    const { dev, ino, size, ctimeMs } = statSync(path);
    return Float64Array.of(dev, ino, size, ctimeMs);
  } catch {
    return undefined;
  }
}

/** The disk, and the system calls under the module's watcher. What to watch and what has changed is decided there. @internal */
export class DiskWatcher implements ChangeSource, FileProvider {
  readonly #freshness: Freshness;
  readonly #warn: Platform['warn'];
  #session: Session | undefined;
  #queue: EventQueue | undefined;

  constructor(freshness: Freshness, warn: Platform['warn'] = () => {}) {
    this.#freshness = freshness;
    this.#warn = warn;
  }

  attach(session: Session): void {
    const openQueue = (): EventQueue | undefined => {
      if (process.platform === 'linux') this.#queue = new EventQueue();
      return this.#queue;
    };
    const platform: Platform = { openQueue, stat, nowMs: Date.now, warn: this.#warn };
    session.watch(platform, JSON.stringify(this.#freshness));
    this.#session = session;
  }

  read(path: string): Uint8Array | undefined {
    return diskProvider.read(path, ({ nlink }) => {
      if (nlink > 1) this.#session?.hasOtherNames(path);
    });
  }

  list(path: string): FolderEntry[] | undefined {
    return diskProvider.list(path);
  }

  async changes(): Promise<string[]> {
    if (this.#queue) {
      // The kernel queues an event before the write returns, and between two turns the event loop reads that queue dry.
      await nextTurn();
      await nextTurn();
    }
    return JSON.parse(this.#session?.changes() ?? '[]');
  }

  detach(): void {
    this.#queue?.close();
    this.#queue = undefined;
    this.#session = undefined;
  }
}
