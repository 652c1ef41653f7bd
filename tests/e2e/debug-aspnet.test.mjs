// The real netcoredbg on examples/tickets, which listens on loopback, and on a process of its own.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import {
  copyOf,
  debugging,
  dotnetEnvironment,
  events,
  netcoredbg,
  outputUntil,
  until,
  withNetcoredbg,
} from './support/debugger.mjs';
import { write } from './support/workspace.mjs';

const REAL = withNetcoredbg();
const wait = (server) => server.text('breakpoint_wait', { timeoutSeconds: 100 });

describe('an ASP.NET Core service', REAL, () => {
  let server;
  let url;
  const closings = [];
  const price = async (id) => (await fetch(`${url}/shows/${id}/price?seats=2`)).json();

  before(async () => {
    server = await debugging({ after: (close) => closings.push(close) }, copyOf('examples/tickets'), netcoredbg);
    assert.match(
      await server.text('debug_launch', { program: 'Tickets' }),
      /launched bin\/Debug\/net10.0\/Tickets.dll/,
    );
    const output = await outputUntil(server, /Hosting environment: Development/);
    [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output);
  });

  after(() => Promise.all(closings.map((close) => close())));

  test('break, inspect, set a variable and see the response change', async () => {
    assert.deepEqual(await price(2), { show: 'Carmen', seats: 2, total: 85 });
    assert.match(await server.text('breakpoint_set', { sourcePath: 'PriceService.cs', line: 11 }), /\[bound\]/);
    const response = price(2);
    assert.match(await wait(server), /Tickets.PriceService.PriceAsync\(\) at PriceService.cs L11.*discount = 5/s);
    assert.match(await server.text('evaluate', { expression: 'show' }), /\n {2}Euros = 45 \(int\)/);
    await server.text('variables_set', { expression: 'discount', value: '40' });
    await server.text('breakpoint_remove', { id: 'all' });
    await server.text('debug_continue');
    assert.equal((await response).total, 50);
  });

  test('an autopsy shows the inner exception', async () => {
    await server.text('breakpoint_set_exception', { filters: 'user-unhandled' });
    const response = fetch(`${url}/shows/3/price`);
    await wait(server);
    const autopsy = await server.text('exception_autopsy');
    assert.match(autopsy, /^exception : System.IO.InvalidDataException: The row of show 3 is damaged.\n/);
    assert.match(
      autopsy,
      /inner : System.FormatException: .*'free'.*\n {2}from .*FindAsync.* at ShowRepository.cs L19\n/,
    );
    assert.match(autopsy, /> L23: +throw new InvalidDataException/);
    await server.text('breakpoint_set_exception', { filters: [] });
    await server.text('debug_continue');
    assert.equal((await response).status, 500);
  });

  test('a trace through four layers has siblings at the right depth, and spares a breakpoint', async () => {
    await server.text('breakpoint_set_function', { functionName: 'PriceService.Total', condition: 'euros == 30' });
    await server.text('trace_start', { methods: ['ShowsController.GetPrice'], depth: 3 });
    assert.equal((await price(2)).total, 85);
    assert.equal((await fetch(`${url}/shows/3/price`)).status, 500);
    assert.deepEqual(await events(server), [
      '→ ShowsController.GetPrice() id=2 seats=2',
      '--→ PriceService.PriceAsync() id=2 seats=2',
      '----→ ShowRepository.FindAsync() id=2',
      '------→ Table.ReadAsync() key="show/2"',
      '----→ ShowRepository.DiscountAsync() title="Carmen"',
      '------→ Table.ReadAsync() key="discount/Carmen"',
      '----→ PriceService.Total() euros=45 seats=2',
      '→ ShowsController.GetPrice() id=3 seats=1',
      '--→ PriceService.PriceAsync() id=3 seats=1',
      '----→ ShowRepository.FindAsync() id=3',
      '------→ Table.ReadAsync() key="show/3"',
      "------⚠ System.FormatException: The input string 'free' was not in a correct format. (in Tickets.ShowRepository.FindAsync())",
      '------⚠ System.IO.InvalidDataException: The row of show 3 is damaged. (in Tickets.ShowRepository.FindAsync())',
    ]);
    await server.text('trace_stop');
    const response = price(1);
    assert.match(await wait(server), /PriceService.Total\(\).*euros = 30/s);
    await server.text('debug_continue');
    assert.equal((await response).total, 60);
  });

  test('a trace that stops among many requests leaves none of them halted', async () => {
    await server.text('trace_start', { methods: ['IShowRepository'], depth: 1 });
    const responses = Array.from({ length: 40 }, () => price(2));
    await responses[0];
    await server.text('trace_stop');
    assert.deepEqual(new Set((await Promise.all(responses)).map(({ total }) => total)), new Set([85]));
  });

  test('a hang on a monitor is found', async () => {
    fetch(`${url}/shows/swap`, { method: 'POST' }).catch(() => {});
    await outputUntil(server, /Moving a seat\nMoving a seat/);
    let report;
    await until(async () => {
      report = await server.text('hang_analyze');
      await server.text('debug_continue');
      return report.includes('2 threads wait to enter a lock');
    });
    assert.match(
      report,
      /waits on : monitor.*\n(.*Monitor.*\n)+.*BoxOffice.Move\(\) at BoxOffice.cs L23\n.*BoxOffice.SwapSeats\(\)/,
    );
  });

  test('it ends with the server, even when that is killed', async () => {
    assert.ok(server.started().length >= 2);
    process.kill(server.client.transport.pid, 'SIGKILL');
    await until(() => server.started().length === 0);
  });
});

describe('a program', REAL, () => {
  const root = copyOf('tests/fixtures/debuggee');

  test('that does not build is refused with the errors, and one that does is built', async (t) => {
    const server = await debugging(t, root, netcoredbg);
    write(root, { 'Extra.cs': 'class Extra { int x = nope; }' });
    assert.match(
      await server.error('invalid_args', 'debug_launch', { program: 'Debuggee.csproj' }),
      /Extra.cs.*CS0103/,
    );
    write(root, { 'Extra.cs': '' });
    await server.text('debug_launch', { program: '.', args: ['count'] });
    assert.match(await wait(server), /^state : exited with code 7/);
  });

  const LEAVING = {
    debug_disconnect: async (server) => assert.match(await server.text('debug_disconnect'), /left running/),
    'the server closes': (server) => server.close(),
    'the server is killed': (server) => process.kill(server.client.transport.pid, 'SIGKILL'),
  };
  for (const [how, leave] of Object.entries(LEAVING)) {
    test(`that was attached runs on after ${how}`, async (t) => {
      const server = await debugging(t, root, netcoredbg);
      const env = { ...dotnetEnvironment(), TMPDIR: server.TMPDIR };
      const program = spawn(join(env.DOTNET_ROOT, 'dotnet'), ['bin/Debug/net10.0/Debuggee.dll', 'tick'], {
        cwd: root,
        env,
      });
      t.after(() => program.kill('SIGKILL'));
      let printed = '';
      program.stdout.on('data', (chunk) => {
        printed += chunk;
      });
      await until(() => printed.includes('tick'));
      await server.text('debug_attach', { processId: program.pid });
      await server.text('breakpoint_set_function', { functionName: 'Counter.Add(int)' });
      assert.match(await wait(server), /Counter.Add\(\)/);
      const total = Number(/= (\d+)/.exec(await server.text('evaluate', { expression: 'Total' }))[1]);
      await leave(server);
      await until(() => printed.includes(`tick ${total + 10}\n`) && server.started().length === 0);
    });
  }
});
