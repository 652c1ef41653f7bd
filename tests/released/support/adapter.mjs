// @ts-check
// A debug adapter for a pretended run of depot/Core/Stock.cs: three calls of `Count`, each of which calls `Twice`, and
// then a throw. Whatever a request chooses (a thread, a frame, an access type) shows in its answer or in the output.
import { onMessages, send } from '../../e2e/support/dap.mjs';

/** @typedef {{ shelf: number, line: number, throws?: boolean }} Moment */
/** @typedef {Record<string, any>} Json */

const source = { path: `${process.argv[2]}/Core/Stock.cs` };
/** @type {Moment[]} */
const RUN = [1, 2, 3].flatMap((shelf) => [6, 7, 11, 12].map((line) => ({ shelf, line })));
RUN.push({ shelf: 3, line: 12, throws: true });

let position = -1;
/** @type {Json} */
let launch = {};
/** @type {Json[]} */
let breakpoints = [];
let stopsAtThrow = false;
const assigned = new Map();
/** @type {Json[]} The events that follow the response to the current request. */
const events = [];

/** @type {(event: string, body?: Json) => void} */
const emit = (event, body) => void events.push({ type: 'event', event, body });
/** @type {(category: string, line: string) => void} */
const print = (category, line) => emit('output', { category, output: `${line}\n` });
/** @type {(reason: string, threadId?: number) => void} */
const stop = (reason, threadId = 1) => emit('stopped', { reason, threadId });
const now = () => RUN[Math.max(position, 0)];
/** @param {string} condition of the form `shelf == 2` */
const holds = (condition) => condition === `shelf == ${now().shelf}`;

function resume() {
  // A process that was attached to idles until it is paused.
  if (launch.processId) return;
  while (++position < RUN.length) {
    const { line, throws } = now();
    if (throws && stopsAtThrow) return stop('exception');
    const isHit = breakpoints.some((set) => set.line === line && (!set.condition || holds(set.condition)));
    if (isHit && !throws) return stop('breakpoint');
  }
  emit('exited', { exitCode: 3 });
  emit('terminated');
}

/** @type {(kind: string) => (request: Json) => void} */
function step(kind) {
  return ({ threadId }) => {
    print('stdout', `thread ${threadId} steps ${kind}`);
    position++;
    stop('step', threadId);
  };
}

/** @param {number} thread */
function stackOf(thread) {
  const outer = [
    { id: 10 * thread + 2, name: 'System.Threading.ExecutionContext.Run()', line: 0 },
    { id: 10 * thread + 3, name: `Depot.Thread${thread}.<Start>d__0.MoveNext()`, line: 1, source },
  ];
  const { line } = now();
  const count = { id: 10 * thread + 1, name: 'Depot.Core.Stock.Count()', line: Math.min(line, 7), source };
  if (line <= 7) return [count, ...outer];
  return [{ id: 10 * thread, name: 'Depot.Core.Stock.Twice()', line, source }, count, ...outer];
}

/** @param {number} reference a frame's id, or 1 for the members of `crate` */
function variablesOf(reference) {
  /** @type {(name: string, value: number) => Json} */
  const number = (name, value) => ({ name, value: `${value}`, type: 'int', variablesReference: 0 });
  if (reference === 1) return [number('Width', 4), number('Height', 5)];
  const crate = { name: 'crate', value: '{Depot.Core.Crate}', type: 'Depot.Core.Crate', variablesReference: 1 };
  return [number('shelf', now().shelf), number('frame', reference), crate];
}

/** @type {Record<string, (request: Json) => unknown>} */
const HANDLERS = {
  launch(request) {
    launch = request;
    emit('initialized');
  },
  attach: (request) => HANDLERS.launch(request),
  configurationDone() {
    if (launch.processId) return;
    print('stdout', `arguments ${launch.args}`);
    print('stdout', `folder ${launch.cwd}`);
    print('stderr', `environment ${JSON.stringify(launch.env)}`);
    if (launch.stopAtEntry) stop('entry');
    else resume();
  },
  setBreakpoints(request) {
    breakpoints = request.breakpoints;
    return { breakpoints: breakpoints.map(({ line }) => ({ verified: true, line, source })) };
  },
  setExceptionBreakpoints({ filters }) {
    stopsAtThrow = filters.includes('all');
  },
  dataBreakpointInfo: ({ variablesReference, name }) => ({ dataId: `${name} of ${variablesReference}` }),
  setDataBreakpoints(request) {
    for (const { dataId, accessType } of request.breakpoints) print('stdout', `watching ${dataId} for ${accessType}`);
    return { breakpoints: request.breakpoints.map(() => ({ verified: true })) };
  },
  continue({ threadId }) {
    if (threadId !== 1) print('stdout', `thread ${threadId} continues`);
    resume();
  },
  next: step('over'),
  stepIn: step('in'),
  stepOut: step('out'),
  pause: ({ threadId }) => stop('pause', threadId),
  threads: () => ({ threads: [1, 2].map((id) => ({ id, name: `Worker ${id}` })) }),
  stackTrace: ({ threadId, levels }) => ({ stackFrames: stackOf(threadId).slice(0, levels || undefined) }),
  scopes: ({ frameId }) => ({ scopes: [{ name: 'Locals', variablesReference: frameId }] }),
  variables: ({ variablesReference }) => ({ variables: variablesOf(variablesReference) }),
  evaluate({ expression, frameId }) {
    if (expression.includes('==')) return { result: `${holds(expression)}`, type: 'bool' };
    const result = assigned.get(`${expression} in ${frameId}`);
    return { result: result ?? variablesOf(frameId).find(({ name }) => name === expression)?.value, type: 'int' };
  },
  setExpression({ expression, value, frameId }) {
    assigned.set(`${expression} in ${frameId}`, value);
    return { value, type: 'int' };
  },
  exceptionInfo: ({ threadId }) => ({
    exceptionId: 'System.OverflowException',
    description: `too many on thread ${threadId}`,
    breakMode: 'always',
  }),
};

onMessages(process.stdin, (/** @type {Json} */ { seq, command, arguments: request }) => {
  const body = HANDLERS[command]?.(request) ?? {};
  // Output comes before the response, so that the next call is sure to find it.
  const pending = events.splice(0);
  for (const event of pending.filter(({ event }) => event === 'output')) send(process.stdout, event);
  send(process.stdout, { type: 'response', request_seq: seq, command, success: true, body });
  for (const event of pending.filter(({ event }) => event !== 'output')) send(process.stdout, event);
});
