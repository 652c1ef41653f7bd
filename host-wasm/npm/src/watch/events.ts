import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';
import { splitPath } from '../files.js';
import { child } from './stamps.js';

/** NFS, SMB, CIFS, SMB2, 9P, FUSE, VirtualBox, Ceph and AFS: written from elsewhere too. */
const SHARED_FILE_SYSTEMS = [
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x65735546, 0x786f4256, 0x00c36400, 0x5346414f,
];

interface Folder {
  watcher: FSWatcher;
  /** The names that matter; nothing for all, once the folder has been listed. */
  names: Set<string> | undefined;
}

function queueLength(): number {
  try {
    return Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  } catch {
    return 16384;
  }
}

/** Linux's change events. A method that returns text gives the reason to poll instead. */
export class Events {
  readonly #folders = new Map<string, Folder>();
  readonly #changed = new Set<string>();
  /** Node hides an overflow of the kernel's queue, so a burst of half its length counts as one. */
  readonly #largestBurst = queueLength() / 2;
  #burst = 0;
  #hasOverflowed = false;

  watchFolder(path: string): string | undefined {
    const reason = this.#add(path);
    const folder = this.#folders.get(path);
    if (folder) folder.names = undefined;
    return reason;
  }

  /** Up to the root, since moving any folder above a file takes the file away. */
  watchName(path: string): string | undefined {
    const split = splitPath(path);
    if (!split) return undefined;
    const reason = this.#add(split[0]);
    this.#folders.get(split[0])?.names?.add(split[1]);
    return reason;
  }

  #add(path: string): string | undefined {
    if (this.#folders.has(path)) return undefined;
    const reason = this.watchName(path);
    if (reason) return reason;
    try {
      if (SHARED_FILE_SYSTEMS.includes(statfsSync(path).type)) {
        return `${path} is on a shared file system, which sends no events for remote writes`;
      }
      const watcher = watch(path, { persistent: false }, (kind, name) => this.#note(path, kind, name));
      watcher.on('error', () => this.#note(path, 'rename', null));
      this.#folders.set(path, { watcher, names: new Set() });
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOSPC') return 'no inotify watch is left; raise fs.inotify.max_user_watches';
      if (code === 'EMFILE') return 'inotify cannot start; raise fs.inotify.max_user_instances';
      // It is absent or unreadable, which its parent will report the end of.
    }
    return undefined;
  }

  #note(folder: string, kind: string, name: string | null): void {
    if (this.#burst === 0) setImmediate(() => this.#endBurst()).unref();
    this.#burst += 1;
    if (name && this.#folders.get(folder)?.names?.has(name) === false) return;
    const path = name ? child(folder, name) : folder;
    this.#changed.add(path);
    if (kind === 'rename' && this.#folders.has(path)) this.#forget(path);
  }

  #endBurst(): void {
    this.#hasOverflowed ||= this.#burst >= this.#largestBurst;
    this.#burst = 0;
  }

  /** Whatever is there now will be listed again, and watched then. */
  #forget(top: string): void {
    for (const [path, { watcher }] of this.#folders) {
      if (path !== top && !path.startsWith(child(top, ''))) continue;
      watcher.close();
      this.#folders.delete(path);
    }
  }

  /** Nothing if events may have been lost. */
  drain(): string[] | undefined {
    this.#endBurst();
    const changed = [...this.#changed];
    this.#changed.clear();
    return this.#hasOverflowed ? undefined : changed;
  }

  close(): void {
    this.#forget('/');
  }
}
