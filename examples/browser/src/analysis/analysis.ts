import type { Progress, ToolName, Tools } from 'sharpscope';
import type { Methods, Reply, Request } from './protocol';
import workerPath from './worker?worker&url';

/** A worker started from a blob inherits the page's Content-Security-Policy; one started from a file does not. */
const bootstrap = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL(workerPath, location.href))};`], { type: 'text/javascript' }),
);

/** One workspace, in a worker of its own. */
export class Analysis {
  readonly #worker = new Worker(bootstrap, { type: 'module' });
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastId = 0;
  #failure: Error | undefined;

  constructor(onProgress: (progress: Progress) => void) {
    this.#worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => {
      if ('progress' in data) return onProgress(data.progress);
      const caller = this.#pending.get(data.id);
      this.#pending.delete(data.id);
      if ('error' in data) caller?.reject(new Error(data.error));
      else caller?.resolve(data.result);
    });
    this.#worker.addEventListener('error', ({ message }) => {
      this.#failure = new Error(`The analyzer stopped: ${message || 'its script did not load'}. Reload the page.`);
      for (const caller of this.#pending.values()) caller.reject(this.#failure);
    });
  }

  ask<Name extends keyof Methods>(method: Name, ...args: Parameters<Methods[Name]>) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const request: Request = { id: ++this.#lastId, method, args };
      this.#pending.set(request.id, { resolve, reject });
      this.#worker.postMessage(request);
    }) as ReturnType<Methods[Name]>;
  }

  query<Name extends ToolName>(tool: Name, args: Tools[Name]['arguments']) {
    return this.ask('query', tool, args) as Promise<Tools[Name]['result']>;
  }

  /** Frees its memory. Calls under way never settle, so they cannot draw over the next workspace. */
  close(): void {
    this.#worker.terminate();
  }
}
