import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';

interface Event {
  watch: number;
  /** `null` for the folder itself. */
  name: string | null;
  change: 'written' | 'replaced';
}

function kernelQueueLength(): number {
  try {
    return Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  } catch {
    return 16384;
  }
}

/** Linux's change events, kept until the module asks. It is `Queue` in `core/hosting/src/watch/folders.rs`. */
export class EventQueue {
  readonly #watchers = new Map<number, FSWatcher>();
  /** As JSON, so that an event that repeats is kept once. */
  readonly #events = new Set<string>();
  readonly #length = kernelQueueLength();
  #lastWatch = 0;
  #burst = 0;
  #hasOverflowed = false;

  /** The watch's id, or the code of the system's error. */
  add(folder: string): number | string {
    const id = ++this.#lastWatch;
    try {
      const watcher = watch(folder, { persistent: false }, (kind, name) =>
        this.#note({ watch: id, name: name || null, change: kind === 'rename' ? 'replaced' : 'written' }),
      );
      watcher.on('error', () => this.#note({ watch: id, name: null, change: 'replaced' }));
      this.#watchers.set(id, watcher);
      return id;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code ?? '';
    }
  }

  remove(id: number): void {
    this.#watchers.get(id)?.close();
    this.#watchers.delete(id);
  }

  fileSystem(folder: string): number | undefined {
    try {
      return statfsSync(folder).type;
    } catch {
      return undefined;
    }
  }

  /** A JSON array; nothing if events may have been lost. */
  drain(): string | undefined {
    this.#endBurst();
    const json = `[${[...this.#events].join(',')}]`;
    this.#events.clear();
    return this.#hasOverflowed ? undefined : json;
  }

  close(): void {
    for (const id of this.#watchers.keys()) this.remove(id);
  }

  #note(event: Event): void {
    if (this.#burst === 0) setImmediate(() => this.#endBurst()).unref();
    this.#burst += 1;
    if (this.#events.size < this.#length) this.#events.add(JSON.stringify(event));
    else this.#hasOverflowed = true;
  }

  /** Node hides an overflow of the kernel's queue, so a burst of half its length counts as one. */
  #endBurst(): void {
    this.#hasOverflowed ||= this.#burst >= this.#length / 2;
    this.#burst = 0;
  }
}
