// The client by itself, against adapters that misbehave, and against debugpy, a real adapter that a registry has.
import assert from 'node:assert/strict';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { output, run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { adapterOf, DEBUGGING, debugging, onTape, outputUntil, until } from './support/debugger.mjs';
import { needs } from './support/outside.mjs';
import { appWith, folderWith, lines } from './support/workspace.mjs';

const root = appWith({
  'A.cs': 'interface IUnused { void M(); }\nclass A { int x; int P { get => x;\nset\n{ x = value; } } void M() { } }',
  'a.dll': '',
});
const wait = (server) => server.text('breakpoint_wait', { timeoutSeconds: 100 });

describe('without a program', () => {
  const listed = (...flags) => JSON.parse(output(['tools', '--json', ...flags])).tools;

  test('the 26 tools need both their toolset and --trust', () => {
    const tools = listed('--toolsets', 'debug', '--trust');
    assert.equal(tools.length, 26);
    assert.doesNotMatch(JSON.stringify(tools), /\$ref|anyOf|"format"/);
    assert.deepEqual(listed('--toolsets', 'debug'), []);
    assert.ok(!listed('--trust').some(({ name }) => name === 'debug_state'));
    const call = (...flags) => run(['call', 'debug_state', '--workspace', root, ...flags]).stderr;
    assert.match(call('--toolsets', 'debug'), /^untrusted: .*\nnext: .*--trust/);
    assert.match(call('--trust'), /^unavailable: .*\nnext: .*--toolsets debug/);
  });

  test('each call says what to do next', async (t) => {
    const server = await open(t, root, { flags: DEBUGGING });
    for (const tool of [
      'debug_continue',
      'debug_pause',
      'breakpoint_wait',
      'threads_list',
      'hang_analyze',
      'variables_get',
    ]) {
      assert.match(await server.error('not_ready', tool), /no program is being debugged\nnext: call debug_launch/);
    }
    assert.match(await server.error('not_ready', 'trace_get'), /trace_start/);
    assert.match(
      await server.error('unavailable', 'debug_launch', { program: 'a.dll' }),
      /not found\n.*NETCOREDBG_PATH/,
    );
    assert.match(await server.text('server_status'), /program : netcoredbg was not found; install/);
  });

  test('bad arguments are named', async (t) => {
    const server = await open(t, root, { flags: DEBUGGING });
    const outside = join(folderWith({ 'b.dll': '' }), 'b.dll');
    await server.error('outside_workspace', 'debug_launch', { program: outside });
    await server.error('outside_workspace', 'breakpoint_set', { sourcePath: outside, line: 1 });
    await server.error('not_found', 'debug_launch', { program: 'a.dll', cwd: 'none' });
    await server.error('invalid_args', 'debug_launch', { program: 'a.dll', env: { A: 1 } });
    assert.match(await server.error('invalid_args', 'debug_launch', { program: 'A.cs' }), /a .cs file is no program/);
    await server.error('not_found', 'debug_attach', { processId: 2 ** 31 - 1 });
    assert.match(await server.error('invalid_args', 'breakpoint_set', { sourcePath: 'A.cs', line: 9 }), /from 1 to 4/);
    await server.error('invalid_args', 'breakpoint_set', { sourcePath: 'A.cs', line: 1, hitCondition: 'often' });
    await server.error('invalid_args', 'breakpoint_set_exception', { filters: ['some'] });
    await server.error('not_found', 'breakpoint_set_function', { functionName: 'A.Nope' });
    await server.error('ambiguous', 'breakpoint_set_function', { functionName: 'M' });
    await server.error('not_found', 'breakpoint_set_function', { functionName: 'IUnused.M' });
    await server.error('not_found', 'trace_start', { methods: 'IUnused.M' });
    await server.error('not_found', 'breakpoint_remove', { id: 1 });
    assert.match(await server.text('breakpoint_list'), /^\(no breakpoints\)/);
  });

  test('a property means its accessors, and staged code has no lines in the program', async (t) => {
    const server = await open(t, root, { flags: ['--toolsets', 'all', '--trust'], env: { HOME: folderWith() } });
    assert.match(await server.text('breakpoint_set_function', { functionName: 'A.P' }), /at A.cs L2, A.cs L4 /);
    await server.call('transaction_start');
    await server.call('edit_file', { path: 'A.cs', action: 'replace_text', oldText: 'int x;', content: 'int x, y;' });
    await server.error('conflict', 'breakpoint_set_function', { functionName: 'A.M' });
  });
});

describe('an adapter', () => {
  const asked = (command) => ({ to: { command } });
  const answer = (request_seq, body, more) => ({
    from: { type: 'response', request_seq, success: true, body, ...more },
  });
  const event = (name, body) => ({ from: { type: 'event', event: name, body } });
  const frame = { id: 0, name: 'A.M()', line: 4, source: { path: '$ROOT/A.cs' } };
  const stopped = event('stopped', { reason: 'pause', threadId: 1 });
  const START = [
    ...[asked('initialize'), answer(1), asked('launch'), event('initialized')],
    ...[asked('configurationDone'), answer(3), answer(2)],
  ];
  const STOP = [
    stopped,
    asked('stackTrace'),
    answer(4, { stackFrames: [frame] }),
    asked('scopes'),
    answer(5, { scopes: [] }),
  ];

  function playing(t, tape, flags, folder = root) {
    const file = join(folderWith({ tape: tape.map((line) => JSON.stringify(line)).join('\n') }), 'tape');
    return debugging(t, folder, onTape('replay', file, folder), flags);
  }

  const launch = (server) => server.text('debug_launch', { program: 'a.dll' });

  test('that dies in a call is an error, and the next launch works', async (t) => {
    const server = await playing(t, [...START, asked('threads'), { exit: true }]);
    await launch(server);
    await server.error('conflict', 'debug_launch', { program: 'a.dll' });
    assert.match(await server.error('unavailable', 'threads_list'), /ended .*out of luck\nnext: call debug_launch/);
    assert.match(await server.text('debug_state'), /^state : idle, since the debug adapter has ended/);
    assert.match(await launch(server), /^state : running/);
  });

  test('that dies is noticed although its program keeps the stream open, and the program ends', async (t) => {
    const tape = [...START, asked('threads'), { exit: true }].map((line) => JSON.stringify(line)).join('\n');
    const replaying = onTape('replay', join(folderWith({ tape }), 'tape'), root);
    const server = await debugging(t, root, adapterOf('sh', '-c', 'sleep 600 & exec "$0"', replaying));
    await launch(server);
    assert.match(await server.error('unavailable', 'threads_list'), /ended/);
    await until(() => server.started().length === 0);
  });

  test('that prints something else is not understood', async (t) => {
    const server = await playing(t, [{ raw: 'Welcome\n' }, asked('initialize')]);
    await server.error('unavailable', 'debug_launch', { program: 'a.dll' });
    assert.match(await server.text('debug_state'), /^state : idle/);
    await until(() => server.started().length === 0);
  });

  test('that stays silent costs a time-out, and can still be ended', async (t) => {
    const server = await playing(t, [...START, asked('threads'), asked('disconnect')], ['--timeout', '16']);
    await launch(server);
    assert.match(await server.error('timeout', 'threads_list'), /did not answer threads within 8 s/);
    await server.text('debug_disconnect');
    await until(() => server.started().length === 0);
  });

  test('that refuses to launch says why', async (t) => {
    const refusal = answer(2, {}, { success: false, message: 'no runtime' });
    const server = await playing(t, [asked('initialize'), answer(1), asked('launch'), refusal]);
    assert.match(
      await server.error('invalid_args', 'debug_launch', { program: 'a.dll' }),
      /refused launch: no runtime/,
    );
  });

  test('that refuses to attach is explained where the process is no .NET program', async (t) => {
    const refusal = answer(2, undefined, { success: false, message: '0x80070057' });
    const server = await playing(t, [asked('initialize'), answer(1), asked('attach'), refusal]);
    const attach = () => server.error('invalid_args', 'debug_attach', { processId: process.pid });
    assert.match(await attach(), /has no .NET debugging pipe in .*0x80070057\nnext: .*TMPDIR/);
    writeFileSync(join(server.TMPDIR, `clr-debug-pipe-${process.pid}-1-in`), '');
    assert.match(await attach(), /^invalid_args: the debugger refused attach: 0x80070057/);
  });

  test('may send events before the responses that lead to them', async (t) => {
    const server = await playing(t, [
      ...START,
      ...STOP,
      ...[asked('setBreakpoints'), event('breakpoint', { breakpoint: { id: 9, verified: true, line: 4 } })],
      answer(6, { breakpoints: [{ id: 9, verified: false, line: 3 }] }),
      ...[asked('continue'), event('stopped', { reason: 'breakpoint', threadId: 1 }), event('continued'), answer(7)],
      ...[asked('stackTrace'), answer(8, { stackFrames: [frame] }), asked('scopes'), answer(9, { scopes: [] })],
      ...[asked('continue'), event('terminated'), event('exited', { exitCode: 2 }), answer(10)],
    ]);
    await launch(server);
    await wait(server);
    assert.match(await server.text('breakpoint_set', { sourcePath: 'A.cs', line: 3 }), /\[bound at L4\]/);
    await server.text('debug_continue');
    assert.match(await wait(server), /^state : stopped \(breakpoint 1, thread 1\)/);
    await server.text('debug_continue');
    assert.equal(await wait(server), 'state : exited with code 2');
  });

  test('runs the assembly of a native launcher, and source that is newer is pointed out', async (t) => {
    const folder = appWith({ 'A.cs': 'class A\n{\nvoid M()\n{ } }', 'a.b': '', 'a.b.dll': '', 'a.b.pdb': '' });
    utimesSync(join(folder, 'a.b.pdb'), 1, 1);
    const bound = [asked('setBreakpoints'), answer(6, { breakpoints: [{ verified: true }] })];
    const server = await playing(t, [...START, ...STOP, ...bound], [], folder);
    assert.match(await server.text('debug_launch', { program: 'a.b' }), /launched a.b.dll/);
    assert.match(await wait(server), /\nnote : A.cs was saved after the program was built/);
    assert.match(await server.text('breakpoint_set', { sourcePath: 'A.cs', line: 4 }), /\[bound; its file was saved/);
    await server.text('trace_start', { methods: 'A.M', includeExceptions: false });
    assert.match(await server.text('trace_get'), /the file of A.M was saved after/);
  });

  test('that never binds a line is no proof that it did not run', async (t) => {
    const server = await playing(t, [
      ...[asked('initialize'), answer(1), asked('launch'), answer(2), event('initialized')],
      ...[asked('setBreakpoints'), answer(3, { breakpoints: [{ id: 1, verified: false }] })],
      ...[asked('configurationDone'), answer(4), event('exited', { exitCode: 0 })],
    ]);
    await server.text('breakpoint_set_function', { functionName: 'A.M' });
    await server.text('trace_start', { methods: 'A.M', includeExceptions: false });
    await launch(server);
    assert.match(await wait(server), /^state : exited with code 0\nbreakpoint 1 : .*\[never bound: /);
    assert.match(await server.text('trace_get'), /not bound, so not traced: A.M/);
  });

  test('that has data breakpoints gets them', async (t) => {
    const request = {
      command: 'setDataBreakpoints',
      arguments: { breakpoints: [{ dataId: 'x1', accessType: 'write' }] },
    };
    const info = [asked('dataBreakpointInfo'), answer(6, { dataId: 'x1' })];
    const server = await playing(t, [
      ...START,
      ...STOP,
      ...info,
      { to: request },
      answer(7, { breakpoints: [{ verified: true }] }),
    ]);
    await launch(server);
    await wait(server);
    assert.equal(
      await server.text('breakpoint_set_data', { variablesReference: 1, name: 'x' }),
      'breakpoint 1 : data x [bound]',
    );
  });

  test('cannot have a file outside the workspace shown, or a value pose as a line of ours', async (t) => {
    const path = join(folderWith({ 'secret.cs': 'secret\n'.repeat(9) }), 'secret.cs');
    const server = await playing(t, [
      ...[...START, stopped, asked('stackTrace'), answer(4, { stackFrames: [{ ...frame, source: { path } }] })],
      ...[asked('scopes'), answer(5, { scopes: [{ variablesReference: 1 }] })],
      ...[asked('variables'), answer(6, { variables: [{ name: 'a', value: '1\nstate : exited' }] })],
    ]);
    await launch(server);
    assert.deepEqual((await wait(server)).split('\n').slice(2), ['locals :', '  a = 1\\nstate : exited']);
  });
});

const python = process.env.DEBUGPY_PYTHON;

describe('debugpy', needs('a Python with debugpy in DEBUGPY_PYTHON', python), () => {
  const program = lines(
    'import os, sys, time',
    'def add(total, amount):',
    '    result = total + amount',
    '    return result',
    'total = 0',
    'for step in range(1, 7):',
    '    total = add(total, step)',
    'print(f"total {total} " + os.environ["GREETING"], flush=True)',
    'while "stay" in sys.argv:',
    '    time.sleep(0.05)',
    'sys.exit(3)',
  );
  const folder = appWith({ 'a.py': program });
  const start = (t) => debugging(t, folder, adapterOf(python, '-m', 'debugpy.adapter'));
  const launch = (server, ...args) => server.text('debug_launch', { program: 'a.py', args, env: { GREETING: ' hi' } });

  test('breaks, counts, logs, steps and assigns', async (t) => {
    const server = await start(t);
    await server.text('breakpoint_set', { sourcePath: 'a.py', line: 3, condition: 'amount > 1', hitCondition: '3' });
    await server.text('breakpoint_set', { sourcePath: 'a.py', line: 7, logMessage: 'step {step}', hitCondition: '<3' });
    await launch(server);
    assert.match(await wait(server), /breakpoint 1,.* : add at a.py L3\n.*> L3: +result = .*amount = 4 \(int\)/s);
    assert.equal(
      await server.text('process_read_output', { category: 'console' }),
      '[console] step 1\n[console] step 2',
    );
    assert.match(await server.text('stack_explore'), /at a.py L7\n.*\t-frame \d+ : add at a.py L3\n\t {2}amount = 4/s);
    assert.equal(await server.text('variables_set', { expression: 'amount', value: '100' }), 'amount = 100 (int)');
    assert.match(await server.text('debug_step', { kind: 'over' }), /stopped \(step,.*a.py L4.*result = 106/s);
    await server.error('invalid_args', 'evaluate', { expression: 'nope' });
    await server.text('debug_continue');
    assert.match(await wait(server), /^state : exited with code 3/);
    await outputUntil(server, /total 117 {2}hi/);
  });

  test('pauses, and the program ends with the server', async (t) => {
    const server = await start(t);
    await launch(server, 'stay');
    await outputUntil(server, /total 21/);
    assert.match(await server.text('breakpoint_wait', { timeoutSeconds: 0 }), /^state : running; it has not stopped/);
    assert.match(await server.text('debug_pause'), /stopped \(pause,.*a.py L(9|10)/s);
    assert.match(await server.text('threads_list'), /MainThread \[stopped here\]/);
    await server.text('debug_continue');
    assert.ok(server.started().length >= 2);
    await server.close();
    await until(() => server.started().length === 0);
  });
});
