import { EventEmitter } from 'node:events';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import { messageOf, SharpscopeError, toSharpscopeError } from '../error.js';
import { type Incident, recordIncident } from '../incidents.js';
import type { Notice } from '../workspace.js';
import type { Plan, Setup } from './plan.js';
import type { Message, Request, Start } from './worker.js';

type Waiter = { resolve(answer: unknown): void; reject(error: Error): void };

/** The worker's side of the command line and the server. It replaces a worker that dies or overruns. */
export class Analyzer extends EventEmitter<{ progress: [Notice] }> {
  /** What the words ask for. Await it before anything else. */
  readonly planned: Promise<Plan>;
  #plan: Plan | undefined;
  #worker: Worker | undefined;
  /** Why the last worker was ended. */
  #restart = '';
  /** They outlive a worker. */
  #incidents: Incident[] = [];
  #waiters: Waiter[] = [];
  #loaded: Promise<string[]> | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #isLoading = false;
  /** Of a load that is running, once it has reported. */
  progress: Notice | undefined;

  constructor(words: string[]) {
    super();
    this.setMaxListeners(0);
    this.#worker = this.#spawn({ words });
    this.planned = this.#nextAnswer() as Promise<Plan>;
  }

  get #setup(): Setup {
    if (!this.#plan || this.#plan.kind === 'exit') throw new Error('the command line asks for no analysis');
    return this.#plan.setup;
  }

  /** Starts over in these folders, unless they are the ones in use. */
  searchIn(folders: readonly string[]): void {
    const { options } = this.#setup;
    if (folders.join('\0') === options.searchFolders?.join('\0')) return;
    this.stop(new Error("the client's roots have changed"));
    options.searchFolders = folders;
    options.resume = undefined;
  }

  get hasStartedLoading(): boolean {
    return this.#loaded !== undefined;
  }

  /** The lines for the log. */
  load(): Promise<string[]> {
    if (!this.#loaded) {
      this.#isLoading = true;
      this.#loaded = (this.#send({ op: 'load' }) as Promise<string[]>).finally(() => this.#note(undefined));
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
    const seconds = this.#setup.timeoutSeconds;
    if (seconds === null) return answer;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        const error = this.#overdue(seconds);
        // Later calls need a load even if this one's caller has given up.
        if (state === 'running' && !this.#isLoading) {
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
    if (this.#isLoading) {
      const cause = `the workspace is still loading (${this.progress?.percent ?? 0}%)`;
      return new SharpscopeError({ code: 'not_ready', cause, next: 'call again in a moment' });
    }
    const cause = `the call took longer than ${seconds} s`;
    return new SharpscopeError({ code: 'timeout', cause, next: 'ask for less at once, or raise --timeout' });
  }

  stop(reason: unknown = new Error('it was stopped'), error = toSharpscopeError(reason)): void {
    this.#worker?.removeAllListeners('message').terminate();
    this.#worker = undefined;
    this.#loaded = undefined;
    this.#restart = messageOf(reason);
    for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
  }

  #note(progress: Notice | undefined): void {
    this.#isLoading = progress !== undefined;
    this.progress = progress;
    if (progress) this.emit('progress', progress);
  }

  #send(request: Request): Promise<unknown> {
    const plan = this.#plan;
    if (plan) this.#worker ??= this.#spawn({ plan, restart: this.#restart, incidents: this.#incidents });
    this.#worker?.postMessage(request);
    return this.#nextAnswer();
  }

  #nextAnswer(): Promise<unknown> {
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  #spawn(start: Start): Worker {
    // On Windows, a copy of the environment would no longer ignore the case of names.
    const settings = { workerData: start, env: SHARE_ENV, resourceLimits: { stackSizeMb: 16 } } as const;
    const worker = new Worker(new URL('./worker.js', import.meta.url), settings);
    worker.on('error', (error) => worker === this.#worker && this.stop(error, recordIncident(this.#incidents, error)));
    return worker.on('message', (message: Message) => this.#hear(message));
  }

  #hear(message: Message): void {
    if ('plan' in message) {
      this.#plan = message.plan;
      this.#waiters.shift()?.resolve(message.plan);
    } else if ('notice' in message) {
      this.#note(message.notice);
    } else if ('warning' in message) {
      console.error(message.warning);
    } else {
      const waiter = this.#waiters.shift();
      if (this.#waiters.length === 0) this.#note(undefined);
      if ('error' in message) {
        this.#incidents = message.incidents;
        waiter?.reject(new SharpscopeError(message.error));
      } else {
        this.#setup.options.resume = message.saved;
        waiter?.resolve(message.answer);
      }
    }
  }
}
