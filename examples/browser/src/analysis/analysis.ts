import type { Progress, ToolName, Tools } from 'sharpscope';
import type { Methods, Reply, Request } from './protocol';
import workerPath from './worker?worker&url';

/** A worker started from a blob inherits the page's Content-Security-Policy; one started from a file does not. */
const bootstrap = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL(workerPath, location.href))};`], { type: 'text/javascript' }),
);

export interface Listener {
  onProgress(progress: Progress): void;
  /** A file can no longer be read, so the analysis goes on with the text that it had. */
  onChangedOnDisk(path: string): void;
}

/** One folder's analysis, in a worker of its own. Requests are answered in order. */
export class Analysis {
  readonly #worker = new Worker(bootstrap, { type: 'module' });
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastId = 0;
  #failure: Error | undefined;

  constructor(listener: Listener) {
    this.#worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => {
      if ('progress' in data) return listener.onProgress(data.progress);
      if ('changedOnDisk' in data) return listener.onChangedOnDisk(data.changedOnDisk);
      const caller = this.#pending.get(data.id);
      this.#pending.delete(data.id);
      if ('failure' in data) caller?.reject(new Error(data.failure.message, { cause: data.failure.cause }));
      else caller?.resolve(data.result);
    });
    this.#worker.addEventListener('error', ({ message }) => {
      this.#stop(new Error(`The analyzer stopped: ${message || 'its script did not load'}. Reload the page.`));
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

  /** Frees its memory. */
  close(): void {
    this.#worker.terminate();
    this.#stop(new Error('The folder was closed.'));
  }

  #stop(failure: Error): void {
    this.#failure = failure;
    for (const caller of this.#pending.values()) caller.reject(failure);
    this.#pending.clear();
  }
}
