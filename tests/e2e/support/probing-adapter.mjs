// Stands in for netcoredbg on `tests/fixtures/lambdas`. It really runs the program, whose probes print the runtime's own
// name and position for each lambda, and then stops at each probe that a function breakpoint names. `LOG` gets the requests.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { onMessages, send } from './dap.mjs';

const [log, attachedProgram] = process.argv.slice(2);
let probes = [];
let names = [];
let current;

const emit = (event, body) => send(process.stdout, { type: 'event', event, body });
const fullName = (probe) => `${probe.module}!${probe.name}`;

function run(program) {
  const printed = execFileSync(join(process.env.DOTNET_ROOT, 'dotnet'), [program], { encoding: 'utf8' }).split('\n');
  probes = printed.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
}

function goOn() {
  do current = probes.shift();
  while (current && !names.includes(fullName(current)));
  if (current) emit('stopped', { reason: 'breakpoint', threadId: 1 });
  else emit('exited', { exitCode: 0 });
}

function answer({ command, arguments: given }) {
  switch (command) {
    case 'launch':
    case 'attach':
      run(given.program ?? attachedProgram);
      emit('initialized', {});
      return {};
    case 'setBreakpoints':
      return { breakpoints: given.breakpoints.map(({ line }) => ({ verified: true, line })) };
    case 'setFunctionBreakpoints':
      names = given.breakpoints.map(({ name }) => name);
      return { breakpoints: names.map((name) => ({ verified: probes.some((probe) => fullName(probe) === name) })) };
    case 'stackTrace': {
      const { name, path, line, column, label } = current;
      return { stackFrames: [{ id: 1, name: `${name}(${label})`, source: { path }, line, column }] };
    }
    default:
      return { scopes: [], threads: [{ id: 1, name: 'Main' }] };
  }
}

onMessages(process.stdin, (request) => {
  const { command, seq } = request;
  appendFileSync(log, `${JSON.stringify(request)}\n`);
  send(process.stdout, { type: 'response', command, request_seq: seq, success: true, body: answer(request) });
  if (attachedProgram && command === 'configurationDone') {
    emit('module', { reason: 'new', module: { path: attachedProgram, symbolStatus: 'Symbols loaded.' } });
  } else if (['configurationDone', 'continue'].includes(command) || (attachedProgram && names.length > 0 && !current)) {
    goOn();
  }
});
