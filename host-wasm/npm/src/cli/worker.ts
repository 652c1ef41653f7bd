// The analysis has a thread of its own, so that the protocol stays responsive and a runaway call can be ended.
import { parentPort, workerData } from 'node:worker_threads';
import { diskProvider } from '../disk.js';
import { type ErrorFields, toSharpscopeError } from '../error.js';
import type { Progress } from '../generated/tools.js';
import type { AnalysisOptions, ToolInfo } from '../options.js';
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

export type Message = { progress: Progress } | { answer: unknown; baseDirectory?: string } | { error: ErrorFields };

export interface Setup {
  options: AnalysisOptions & { workspace: string };
}

const post = (message: Message): void => parentPort?.postMessage(message);
const { options }: Setup = workerData;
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
      created ??= WasmWorkspace.create({
        ...options,
        provider: diskProvider,
        onProgress: (progress) => post({ progress }),
      });
      const workspace = await created;
      post({ answer: await answer(workspace, request), baseDirectory: workspace.baseDirectory });
    } catch (error) {
      const { code, cause, next } = toSharpscopeError(error);
      post({ error: { code, cause, next } });
    }
  });
});
