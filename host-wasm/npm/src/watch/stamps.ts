import { statSync } from 'node:fs';

/** A folder stands for its entries, and a link for where it leads. */
type Subject = 'file' | 'folder' | 'link';

/** The coarsest clock of a file system, FAT's. Within it, a second write may leave the stamp as it was. */
const CLOCK_TICK_MS = 2000;
const UNSETTLED = 'unsettled';

export function child(folder: string, name: string): string {
  return `${folder.replace(/\/$/, '')}/${name}`;
}

function stampOf(subject: Subject, path: string): string {
  try {
    // Unlike the time of modification, no program can set `ctime` back.
    const { dev, ino, size, ctimeMs } = statSync(path);
    if (subject === 'link') return `${dev} ${ino}`;
    return Date.now() - ctimeMs > CLOCK_TICK_MS ? `${dev} ${ino} ${size} ${ctimeMs}` : UNSETTLED;
  } catch {
    return 'absent';
  }
}

/** Polling: what each file and folder looked like just before it was read. */
export class Stamps {
  readonly #stamps = new Map<string, { subject: Subject; path: string; stamp: string }>();

  /** An older stamp stays: whoever read the file then has yet to hear of a change. */
  take(subject: Subject, path: string): void {
    const key = `${subject} ${path}`;
    if (!this.#stamps.has(key)) this.#stamps.set(key, { subject, path, stamp: stampOf(subject, path) });
  }

  /** Their stamps are dropped, to be taken again if they are read again. */
  changed(): string[] {
    const changed: string[] = [];
    for (const [key, { subject, path, stamp }] of this.#stamps) {
      if (stamp !== UNSETTLED && stamp === stampOf(subject, path)) continue;
      this.#stamps.delete(key);
      changed.push(subject === 'folder' ? child(path, '*') : path);
    }
    return changed;
  }
}
