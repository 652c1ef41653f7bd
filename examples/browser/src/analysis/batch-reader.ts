interface Read {
  file: Blob;
  resolve(bytes: Uint8Array | Promise<Uint8Array>): void;
}

/** So that a batch is not held up by a large file, nor fails for one. */
const LARGEST_BATCHED = 2 ** 20;

const readAlone = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

/**
 * Reads the files that are asked for in the same turn as one blob. Each read of a blob is a round trip to the browser's
 * own process, which costs more than a source file's bytes do.
 */
export class BatchReader {
  #waiting: Read[] = [];

  read(file: Blob): Promise<Uint8Array> {
    if (file.size > LARGEST_BATCHED) return readAlone(file);
    if (this.#waiting.length === 0) queueMicrotask(() => this.#flush());
    return new Promise((resolve) => this.#waiting.push({ file, resolve }));
  }

  async #flush(): Promise<void> {
    const reads = this.#waiting;
    this.#waiting = [];
    const joined = await readAlone(new Blob(reads.map(({ file }) => file))).catch(() => undefined);
    let start = 0;
    for (const { file, resolve } of reads) {
      // One file that has changed fails the whole batch, so then each is tried alone.
      resolve(joined ? joined.slice(start, start + file.size) : readAlone(file));
      start += file.size;
    }
  }
}
