// Lambdas, routes and several frameworks: a real build and the real runtime's names, with a stand-in for netcoredbg.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { checkout } from './support/binary.mjs';
import { adapterOf, copyOf, debugging } from './support/debugger.mjs';
import { needs } from './support/outside.mjs';
import { folderWith } from './support/workspace.mjs';

const root = copyOf('tests/fixtures/lambdas');
const BUILT = 'App/bin/Debug/net10.0/App.dll';
const sourcePath = 'App/Program.cs';

async function probing(t, ...words) {
  const log = join(folderWith(), 'requests');
  const script = join(checkout, 'tests/e2e/support/probing-adapter.mjs');
  const server = await debugging(t, root, adapterOf(process.execPath, script, log, ...words));
  const requests = () => readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse);
  const lastLines = () => requests().findLast((request) => request.command === 'setBreakpoints')?.arguments.breakpoints;
  return Object.assign(server, { lastLines });
}

/** The breakpoints and the probe of each stop, up to the program's end. */
async function stops(server) {
  const all = [];
  for (;;) {
    const stop = /breakpoint ([\d, ]*\d).*?\((\w+)\) at /s.exec(await server.text('breakpoint_wait'));
    if (!stop) return all;
    all.push(`${stop[1]} ${stop[2]}`);
    await server.text('debug_continue');
  }
}

describe(
  'a project with lambdas and two frameworks',
  needs('a .NET SDK in DOTNET_ROOT', process.env.DOTNET_ROOT),
  () => {
    test("a launch builds the framework that can run, or the one that is named, and arms only that one's code", async (t) => {
      const server = await probing(t);
      await server.text('breakpoint_set_function', { functionName: 'Platform.Name' });
      await server.text('debug_launch', { program: 'App', framework: 'net10.0-windows' });
      assert.deepEqual(server.lastLines(), [{ line: 18 }]);
      await stops(server);
      await server.text('debug_launch', { program: 'App' });
      assert.deepEqual(server.lastLines(), [{ line: 20 }]);
      await stops(server);
      const refusal = await server.error('invalid_args', 'debug_launch', { program: 'App', framework: 'net8.0' });
      assert.match(refusal, /no framework "net8.0"\nnext: pass one of net10.0-windows, net10.0/);
      await server.error('invalid_args', 'debug_launch', { program: BUILT, framework: 'net10.0' });
    });

    test('a line means its handler, or the lambda that continues a statement, or the one that is asked for', async (t) => {
      const server = await probing(t);
      const set = (line, lambda) => server.text('breakpoint_set', { sourcePath, line, lambda });
      assert.match(await set(5), /L5 in lambda 1 of 1 \[waits/);
      await set(6);
      assert.match(await set(8), /L8 \(the statement; .*2 lambdas/);
      assert.match(await set(8, 2), /^breakpoint 4 : .* in lambda 2 of 2/);
      await server.text('breakpoint_set', { sourcePath, line: 8, lambda: 1, hitCondition: '2' });
      await set(10);
      await set(10, 2);
      await server.text('breakpoint_set', { sourcePath: 'Library/Cache.cs', line: 5, lambda: 1 });
      await server.text('debug_launch', { program: BUILT });
      assert.deepEqual(server.lastLines(), [{ line: 8 }]);
      assert.match(await set(11, 1), /not bound: the program's symbols have no code there/);
      const expected = ['1 get', '2 post', '4 select', '5 where', '4 select', '6 chained', '7 inner', '8 generic'];
      assert.deepEqual(await stops(server), expected);
      const refusal = await server.error('invalid_args', 'breakpoint_set', { sourcePath, line: 8, lambda: 3 });
      assert.match(refusal, /lambda is 3, but App\/Program.cs L8 has 2 lambdas/);
    });

    test('a route means its handler', async (t) => {
      const server = await probing(t);
      await server.text('breakpoint_set_function', { functionName: 'POST /orders' });
      await server.text('breakpoint_set_function', { functionName: '/orders/7' });
      await server.error('not_found', 'breakpoint_set_function', { functionName: 'GET /a.b.c' });
      await server.text('debug_launch', { program: BUILT });
      assert.deepEqual(await stops(server), ['2 get', '1 post']);
    });

    test("an attached program's lambdas are bound once its assembly is reported", async (t) => {
      const server = await probing(t, join(root, BUILT));
      await server.text('breakpoint_set', { sourcePath, line: 5 });
      await server.text('debug_attach', { processId: process.pid });
      assert.deepEqual(await stops(server), ['1 get']);
    });
  },
);
