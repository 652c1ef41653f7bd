// The analysis has a thread of its own, so that the protocol stays responsive and a runaway call can be ended.
// The command line is read here too, by the instance that then analyses, so that the module is started only once.
import { setFlagsFromString } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { defaultModule, instantiate } from '../engine.js';
import { type ErrorFields, toSharpscopeError } from '../error.js';
import type { Incident } from '../incidents.js';
import { DiskWatcher } from '../watch/disk-watcher.js';
import { type Notice, WasmWorkspace } from '../workspace.js';
import { openLog } from './log-file.js';
import { machine } from './machine.js';
import type { Plan } from './plan.js';

/** The first worker gets the words. One that replaces it gets their plan, the reason, and the internal errors. */
export type Start = { words: string[] } | { plan: Plan; restart: string; incidents: Incident[] };

/** Requests are answered one at a time, in order. */
export type Request =
  { op: 'load' } | { op: 'doctor'; isTyped: boolean } | { op: 'call'; tool: string; args: unknown; isTyped: boolean };

export type Message =
  | { plan: Plan }
  | { notice: Notice | undefined }
  | { warning: string }
  | { answer: unknown; saved: unknown }
  | { error: ErrorFields; incidents: Incident[] };

// Set late, because Node cannot use its cache of its own modules once a flag has changed.
// By default V8 optimises so many functions that compiling them costs more than the load that they would speed up.
setFlagsFromString('--wasm-tiering-budget=500000000');
setFlagsFromString('--wasm-lazy-validation');

const incidents: Incident[] = workerData.incidents ?? [];

const post = (message: Message): void => parentPort?.postMessage(message);

/** Tells the main thread the plan. Nothing if that is to exit. */
async function begin(start: Start): Promise<{ created: Promise<WasmWorkspace> } | undefined> {
  const instance = await instantiate(await defaultModule());
  const plan: Plan = 'plan' in start ? start.plan : JSON.parse(instance.bindings.readCommandLine(start.words, machine));
  if (plan.kind === 'exit') return void post({ plan });
  const { options, freshness, logFile } = plan.setup;
  const onLog = logFile === null ? undefined : openLog(logFile, instance);
  if (typeof onLog === 'string') {
    if ('plan' in start) throw new Error(onLog);
    return void post({ plan: { kind: 'exit', code: 1, stdout: '', stderr: `${onLog}\n` } });
  }
  if ('words' in start) post({ plan });

  const watcher = new DiskWatcher(freshness, (warning) => post({ warning }));
  const onWait = (notice: Notice | undefined): void => post({ notice });
  const restart = 'restart' in start ? start.restart : undefined;
  const host = { name: 'node', changes: watcher, onWait, restart, incidents };
  const created = WasmWorkspace.create({ ...options, provider: watcher, onLog }, host, instance);
  // The main thread is busy importing the MCP SDK, so the load does not wait to be asked for. Its request hears how it went.
  created.then((workspace) => (options.workspace ? workspace.load() : undefined)).catch(() => {});
  return { created };
}

function answer(workspace: WasmWorkspace, request: Request): Promise<unknown> {
  switch (request.op) {
    case 'load':
      return workspace.load();
    case 'doctor':
      return workspace.report(request.isTyped);
    case 'call':
      return workspace.answer(request.tool, request.args, request.isTyped);
  }
}

function answerRequests(created: Promise<WasmWorkspace>): void {
  let queue = Promise.resolve();
  parentPort?.on('message', (request: Request) => {
    queue = queue.then(async () => {
      try {
        const workspace = await created;
        const answered = await answer(workspace, request);
        post({ answer: answered, saved: workspace.saved });
      } catch (error) {
        const { code, cause, next } = toSharpscopeError(error);
        post({ error: { code, cause, next }, incidents });
      }
    });
  });
}

const begun = await begin(workerData);
if (begun) answerRequests(begun.created);
