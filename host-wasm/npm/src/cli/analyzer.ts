import { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';
import { SharpscopeError, toSharpscopeError } from '../error.js';
import type { Progress } from '../generated/tools.js';
import type { Catalogue, Message, Request, Setup } from './worker.js';

type Waiter = { resolve(answer: unknown): void; reject(error: Error): void };

/** The worker's side of the command line and the server. It replaces a worker that dies or overruns. */
export class Analyzer extends EventEmitter<{ progress: [Progress] }> {
  readonly #setup: Setup;
  readonly #timeoutSeconds: number | undefined;
  #worker: Worker | undefined;
  #waiters: Waiter[] = [];
  #loaded: Promise<string[]> | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  /** Of a load that is running. */
  progress: Progress | undefined;

  constructor(setup: Setup, timeoutSeconds: number | undefined) {
    super();
    this.setMaxListeners(0);
    this.#setup = setup;
    this.#timeoutSeconds = timeoutSeconds;
  }

  catalogue(): Promise<Catalogue> {
    return this.#send({ op: 'catalogue' }) as Promise<Catalogue>;
  }

  /** Starts over in these folders, unless they are the ones in use. */
  searchIn(folders: readonly string[]): void {
    const { options } = this.#setup;
    if (folders.join('\0') === options.searchFolders?.join('\0')) return;
    this.stop(new Error("the client's roots have changed"));
    [options.searchFolders, options.resume] = [folders, undefined];
  }

  get hasStartedLoading(): boolean {
    return this.#loaded !== undefined;
  }

  /** The lines for the log. */
  load(): Promise<string[]> {
    if (!this.#loaded) {
      this.progress = { phase: 'solution', done: 0, total: 1 };
      this.#loaded = (this.#send({ op: 'load' }) as Promise<string[]>).finally(() => {
        this.progress = undefined;
      });
    }
    return this.#loaded;
  }

  doctor(isTyped: boolean): Promise<unknown> {
    return this.#send({ op: 'doctor', isTyped });
  }

  /** The time-out covers the wait for the load and for earlier calls, but ends the worker only if this call holds it. */
  call(tool: string, args: unknown, isTyped: boolean): Promise<unknown> {
    let state: 'waiting' | 'running' | 'abandoned' = 'waiting';
    const answer = this.#turn.then(async () => {
      // After a failure, the call tries again and says why itself.
      await this.load().catch(() => {});
      if (state === 'abandoned') return undefined;
      state = 'running';
      return this.#send({ op: 'call', tool, args, isTyped });
    });
    this.#turn = answer.catch(() => {});
    const seconds = this.#timeoutSeconds;
    if (seconds === undefined) return answer;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        const error = this.#overdue(seconds);
        // Later calls need a load even if this one's caller has given up.
        if (state === 'running' && !this.progress) {
          this.stop(error);
          this.load().catch(() => {});
        }
        state = 'abandoned';
        reject(error);
      };
      const timer = setTimeout(giveUp, Math.min(seconds * 1000, 2 ** 31 - 1));
      answer.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  #overdue(seconds: number): SharpscopeError {
    if (this.progress) {
      const cause = `the workspace is still loading (${percent(this.progress)}%)`;
      return new SharpscopeError({ code: 'not_ready', cause, next: 'call again in a moment' });
    }
    const cause = `the call took longer than ${seconds} s`;
    return new SharpscopeError({ code: 'timeout', cause, next: 'ask for less at once, or raise --timeout' });
  }

  stop(reason: unknown = new Error('it was stopped')): void {
    this.#worker?.removeAllListeners('message').terminate();
    [this.#worker, this.#loaded] = [undefined, undefined];
    for (const waiter of this.#waiters.splice(0)) waiter.reject(toSharpscopeError(reason));
  }

  #send(request: Request): Promise<unknown> {
    this.#worker ??= this.#spawn();
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  #spawn(): Worker {
    const settings = { workerData: this.#setup, resourceLimits: { stackSizeMb: 16 } };
    const worker = new Worker(new URL('./worker.js', import.meta.url), settings);
    worker.on('error', (error) => worker === this.#worker && this.stop(error));
    return worker.on('message', (message: Message) => {
      if ('progress' in message) {
        this.progress = message.progress;
        if (message.progress) this.emit('progress', message.progress);
      } else if ('log' in message) {
        console.error(message.log);
      } else if ('error' in message) {
        if (this.#waiters.length === 1) this.progress = undefined;
        this.#waiters.shift()?.reject(new SharpscopeError(message.error));
      } else {
        if (this.#waiters.length === 1) this.progress = undefined;
        this.#setup.options.resume = message.saved;
        this.#waiters.shift()?.resolve(message.answer);
      }
    });
  }
}

const PHASES = {
  solution: { from: 0, to: 1, label: 'Reading the solution' },
  projects: { from: 1, to: 20, label: 'Evaluating projects' },
  sources: { from: 20, to: 100, label: 'Indexing files' },
};

export function percent({ phase, done, total }: Progress): number {
  const { from, to } = PHASES[phase];
  return Math.floor(from + ((to - from) * done) / Math.max(total, 1));
}

export function describe({ phase, done, total }: Progress): string {
  return `${PHASES[phase].label} (${done} of ${total})`;
}
