// The analysis has a thread of its own, so that the protocol stays responsive and a runaway call can be ended.
import { setFlagsFromString } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { type ErrorFields, toSharpscopeError } from '../error.js';
import type { Progress } from '../generated/tools.js';
import type { HostOptions, ToolInfo } from '../options.js';
import { DiskWatcher, type Freshness } from '../watch/watcher.js';
import { WasmWorkspace } from '../workspace.js';

export interface Catalogue {
  tools: ToolInfo[];
  usage: string[];
  instructions: string;
}

/** Requests are answered one at a time, in order. */
export type Request =
  | { op: 'catalogue' | 'load' }
  | { op: 'doctor'; isTyped: boolean }
  | { op: 'call'; tool: string; args: unknown; isTyped: boolean };

export type Message =
  { progress: Progress | undefined } | { log: string } | { answer: unknown; saved: unknown } | { error: ErrorFields };

export interface Setup {
  options: HostOptions;
  freshness: Freshness;
}

// Set late, because Node cannot use its cache of its own modules once a flag has changed.
// By default V8 optimises so many functions that compiling them costs more than the load that they would speed up.
setFlagsFromString('--wasm-tiering-budget=500000000');
setFlagsFromString('--wasm-lazy-validation');

const post = (message: Message): void => parentPort?.postMessage(message);
const { options, freshness }: Setup = workerData;
const watcher = new DiskWatcher(freshness, (log) => post({ log }));
let created: Promise<WasmWorkspace> | undefined;

function answer(workspace: WasmWorkspace, request: Request): Promise<unknown> | Catalogue {
  switch (request.op) {
    case 'catalogue':
      return { tools: workspace.listTools(), usage: workspace.usage, instructions: workspace.instructions };
    case 'load':
      return workspace.load();
    case 'doctor':
      return workspace.report(request.isTyped);
    case 'call':
      return workspace.answer(request.tool, request.args, request.isTyped);
  }
}

let queue = Promise.resolve();
parentPort?.on('message', (request: Request) => {
  queue = queue.then(async () => {
    try {
      created ??= WasmWorkspace.create(
        { ...options, provider: watcher },
        { name: 'node', changes: watcher, onWait: (progress) => post({ progress }) },
      );
      const workspace = await created;
      const answered = await answer(workspace, request);
      post({ answer: answered, saved: workspace.saved });
    } catch (error) {
      const { code, cause, next } = toSharpscopeError(error);
      post({ error: { code, cause, next } });
    }
  });
});
