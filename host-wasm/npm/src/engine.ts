import { compileModule, MAY_BLOCK } from '#module';
import { type ErrorFields, messageOf, SharpscopeError } from './error.js';
import { type FileContent, type FileProvider, FileTooLarge, type FolderEntry } from './files.js';
import { createBindings } from './generated/bindings.js';
import type { Progress } from './generated/tools.js';
import type { Circumstances } from './incidents.js';
import type { HostOptions } from './options.js';

type Bindings = ReturnType<typeof createBindings>;
export type Session = InstanceType<Bindings['CoreSession']>;
export type Job = ReturnType<Session['load']>;
type Need = { kind: 'read' | 'list'; path: string };

type Reply =
  | { state: 'waiting'; needs: Need[]; progress: Progress | null }
  | { state: 'done'; answer: unknown; baseDirectory: string | null; saved: unknown }
  | { state: 'failed'; error: ErrorFields };

/** Needs that an asynchronous provider works on at once. */
const PARALLEL_NEEDS = 64;

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiled once for all workspaces. A failure is not kept, since a fetch may succeed the next time. */
export function defaultModule(): Promise<WebAssembly.Module> {
  compiled ??= compileModule().catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** One instance of the module, with its own memory. */
export interface Instance {
  bindings: Bindings;
  memory: WebAssembly.Memory;
}

export async function instantiate(module: WebAssembly.Module): Promise<Instance> {
  const bindings = createBindings();
  // The asynchronous start looks at `Request`, which makes Node load its whole HTTP client.
  const { memory } = MAY_BLOCK ? bindings.initSync({ module }) : await bindings({ module_or_path: module });
  return { bindings, memory };
}

/** What the module calls. It is `Sink` in `core/hosting/src/log.rs`. */
interface LogSink {
  nowMs(): number;
  write(line: string): void;
}

/** `restart` says why an earlier instance was given up. */
export function startLog({ bindings }: Instance, host: string, onLog: (line: string) => void, restart?: string): void {
  const sink: LogSink = {
    nowMs: () => performance.now(),
    write(line) {
      try {
        onLog(line);
      } catch {
        // An exception that passed through the module would leave it half way, and a log is not worth a call.
      }
    },
  };
  bindings.startLog(host, sink, restart);
}

/** A session in an instance. After a trap it must be dropped. */
export class Engine {
  readonly session: Session;
  readonly #bindings: Bindings;
  readonly #memory: WebAssembly.Memory;
  readonly #maxFileBytes: number;
  readonly #encoder = new TextEncoder();
  baseDirectory: string | undefined;
  saved: unknown;

  constructor({ bindings, memory }: Instance, options: HostOptions) {
    this.session = new bindings.CoreSession(JSON.stringify(options));
    this.#bindings = bindings;
    this.#memory = memory;
    this.#maxFileBytes = bindings.maxFileBytes();
  }

  get memoryBytes(): number {
    return this.#memory.buffer.byteLength;
  }

  /** After a trap: the panic behind it, if there was one and the instance can still tell. */
  lastPanic(): Circumstances['panic'] {
    try {
      const json = this.#bindings.lastPanic();
      return json ? JSON.parse(json) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Runs the needs loop to its end. Before each batch, `onWait` hears how far a load has come, or that none runs. */
  async run(job: Job, files: FileProvider, onWait: (progress: Progress | undefined) => void): Promise<unknown> {
    const started = performance.now();
    for (;;) {
      const reply: Reply = JSON.parse(job.step(performance.now() - started));
      if (reply.state !== 'waiting') {
        job.free();
        return this.#finish(reply);
      }
      onWait(reply.progress ?? undefined);
      const queue = reply.needs.entries();
      const work = async (): Promise<void> => {
        for (const [index, need] of queue) await this.#meet(job, index, need, files);
      };
      await Promise.all(Array.from({ length: Math.min(PARALLEL_NEEDS, reply.needs.length) }, work));
    }
  }

  #finish(reply: Exclude<Reply, { state: 'waiting' }>): unknown {
    if (reply.state === 'failed') throw new SharpscopeError(reply.error);
    this.baseDirectory = reply.baseDirectory ?? undefined;
    this.saved = reply.saved;
    return reply.answer;
  }

  async #meet(job: Job, index: number, { kind, path }: Need, files: FileProvider): Promise<void> {
    let found: FileContent | readonly FolderEntry[] | undefined | null;
    try {
      const asked = kind === 'read' ? files.read(path) : files.list(path);
      found = isThenable(asked) ? await asked : asked;
    } catch (error) {
      const supply = error instanceof FileTooLarge ? { tooLarge: error.size } : { failed: messageOf(error) };
      return job.supply(index, JSON.stringify(supply));
    }
    if (typeof found === 'string') found = this.#encoder.encode(found);
    if (!ArrayBuffer.isView(found)) job.supply(index, JSON.stringify(found ? { entries: found } : 'absent'));
    else if (found.length > this.#maxFileBytes) job.supply(index, JSON.stringify({ tooLarge: found.length }));
    else job.supplyBytes(index, found);
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}
