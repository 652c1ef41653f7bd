// Each scenario runs on a tape recorded from netcoredbg, and with NETCOREDBG_PATH on the real one too.
// UPDATE_TAPES=1 records the tapes again.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { checkout } from './support/binary.mjs';
import {
  copyOf,
  debugging,
  dotnetEnvironment,
  events,
  netcoredbg,
  onTape,
  outputUntil,
  until,
  withNetcoredbg,
} from './support/debugger.mjs';
import { write } from './support/workspace.mjs';

const program = 'bin/Debug/net10.0/Debuggee.dll';
const launch = (server, mode, more) => server.text('debug_launch', { program, args: [mode], ...more });
const wait = (server) => server.text('breakpoint_wait', { timeoutSeconds: 100 });
const at = (line, more) => ({ sourcePath: 'Counting.cs', line, ...more });

async function next(server) {
  await server.text('debug_continue');
  return wait(server);
}

const SCENARIOS = {
  async inspect(server) {
    assert.equal(await server.text('breakpoint_set', at(24)), 'breakpoint 1 : Counting.cs L24 [waits for a program]');
    await launch(server, 'count');
    const stop = await wait(server);
    assert.match(
      stop,
      /^state : stopped \(breakpoint 1, thread \d+\)\nframe 0 : Debuggee.Counting.Run\(\) at Counting.cs L25\n/,
    );
    assert.match(stop, /\n {2}L24:\n> L25: +counter.Add\("45"\);\n.*\nlocals :\n {2}counter = \{Debuggee.Counter\}/s);
    assert.match(await server.text('breakpoint_list'), /^breakpoint 1 : Counting.cs L24 \[bound at L25, 1 hit\]/);
    assert.match(await server.text('variables_get', { frameId: 0, depth: 2 }), /\n {4}Total = 21 \(int\)/);
    assert.equal(
      await server.text('variables_set', { expression: 'counter.Total', value: '100' }),
      'counter.Total = 100 (int)',
    );
    for (const expression of ['(long)counter.Total', 'new object()', 'true ? 1 : 2', '"a".Any(c => true)']) {
      assert.match(
        await server.error('invalid_args', 'evaluate', { expression }),
        /next: .*no lambdas, casts, new or \?:/,
      );
    }
    assert.match(
      await server.error('invalid_args', 'evaluate', { expression: 'nope' }),
      /'nope' does not exist.*variables_get/s,
    );
    const watch = { variablesReference: 1, name: 'counter' };
    assert.match(await server.error('unavailable', 'breakpoint_set_data', watch), /it has no data breakpoints/);
    await server.error('not_ready', 'exception_autopsy');
    assert.match(
      await server.text('debug_step', { kind: 'in' }),
      /Counter.Add\(\) at Counting.cs L12\n.*digits = "45" \(string\)/s,
    );
    assert.match(await server.error('not_found', 'variables_get', { frameId: 0 }), /ids expire/);
    const tree = await server.text('stack_explore');
    assert.match(
      tree,
      /\nframe \d+ : Debuggee.Program.Main\(\) at Program.cs L10\n {2}args = .*\n\t-frame \d+ : Debuggee.Counting.Run/s,
    );
    assert.match(await server.text('stacktrace_get', { raw: true }), /Program.<Main>d__0.MoveNext\(\)/);
    assert.match(await server.text('debug_step', { kind: 'out' }), /Counting.Run\(\) at Counting.cs L25/);
    assert.match(await next(server), /^state : exited with code 7/);
    await outputUntil(server, /total 109/);
    assert.match(await server.error('not_ready', 'debug_continue'), /has exited/);
  },

  async counting(server) {
    await server.text('breakpoint_set', at(22, { hitCondition: '%2', condition: 'round > 2' }));
    await server.text('breakpoint_set', at(9, { logMessage: 'adds {amount} to {Total}', condition: 'amount < 4' }));
    await server.text('breakpoint_set', at(9, { condition: 'amount == 5' }));
    await server.text('breakpoint_set', at(26, { condition: 'nope' }));
    await launch(server, 'count');
    assert.match(await wait(server), /breakpoint 1,.*round = 4/s);
    const logged = await server.text('process_read_output', { category: 'console' });
    assert.equal(logged, '[console] adds 1 to 0\n[console] adds 2 to 1\n[console] adds 3 to 3');
    // The line that is stepped over passes a breakpoint that only logs.
    assert.match(await server.text('debug_step', { kind: 'over' }), /stopped \(step,.*Counting.cs L23/s);
    assert.match(await next(server), /breakpoint 3,.*amount = 5/s);
    assert.match(await next(server), /breakpoint 1,.*round = 6/s);
    assert.match(await next(server), /note : the condition of breakpoint 4 failed: .*'nope'/);
  },

  async functions(server) {
    const set = (functionName) => server.text('breakpoint_set_function', { functionName });
    assert.match(await set('IShape.AreaAsync'), /at Shapes.cs L11, Shapes.cs L20 /);
    await launch(server, 'shapes');
    assert.match(await wait(server), /: Debuggee.Square.AreaAsync\(\) at Shapes.cs L11/);
    assert.match(await next(server), /: Debuggee.Circle.AreaAsync\(\) at Shapes.cs L20/);
    const stack = await server.text('stacktrace_get');
    assert.match(
      stack,
      /Circle.AreaAsync.*\n.*Shapes.MeasureAsync\(\) at Shapes.cs L34\n\.\.\. \[hidden: .*after an await/,
    );
  },

  async overloads(server) {
    await server.text('breakpoint_set_function', { functionName: 'Counter.Add(string)' });
    await launch(server, 'count');
    assert.match(await wait(server), /Counter.Add\(\) at Counting.cs L12.*digits = "45"/s);
    assert.match(await next(server), /^state : exited/);
  },

  async 'by-name'(server) {
    const unknown = await server.text('breakpoint_set_function', {
      functionName: 'Debuggee.Counter.get_Total',
      hitCondition: '3',
    });
    assert.match(unknown, /by name, since the workspace has no source for it/);
    await launch(server, 'count');
    assert.match(await wait(server), /breakpoint 1,.*get_Total\(\) at Counting.cs L5/s);
    assert.match(await server.text('breakpoint_list'), /\[bound, 3 hits\]/);
  },

  async trace(server) {
    await server.text('breakpoint_set_function', { functionName: 'Shapes.Report', hitCondition: '>1' });
    assert.match(await server.text('trace_start', { methods: 'Shapes.MeasureAsync', depth: 3 }), /^tracing 5 methods/);
    await server.error('conflict', 'trace_start', { methods: 'Shapes.Times' });
    await launch(server, 'shapes');
    assert.match(await wait(server), /breakpoint 1,.*area = 0/s);
    assert.deepEqual(await events(server), [
      '→ Shapes.MeasureAsync() shapes={Debuggee.IShape[2]}',
      '--→ Square.AreaAsync()',
      '----→ Shapes.Times() a=2 b=2',
      '--→ Shapes.Report() area=4',
      '--→ Circle.AreaAsync()',
      '----⚠ System.NotSupportedException: no circle of 1 (in Debuggee.Circle.AreaAsync())',
      '--→ Shapes.Report() area=0',
      '... [the program is stopped (breakpoint 1); call debug_continue]',
    ]);
    assert.equal(await server.text('trace_stop'), 'trace : stopped after 7 events; 0 unread');
    assert.match(await server.text('breakpoint_list'), /^breakpoint 1 : Shapes.Report .*\[bound, 2 hits\]/);
  },

  async depths(server) {
    await server.text('trace_start', { methods: ['Depths.RunAsync', 'Dog.Dispose', 'Dog.Age'], depth: 4 });
    await launch(server, 'depths');
    assert.match(await wait(server), /^state : exited/);
    assert.deepEqual(
      (await events(server)).map((line) => line.replace(/ signal=.*|: The input.*/, '')),
      [
        '→ Depths.RunAsync()',
        '--→ Depths.Unwind()',
        '----→ Dog.Dog() legs=4',
        '------→ Animal.Animal() legs=4',
        '----→ Dog.Age()',
        '----→ Dog.Age() value=5',
        '----→ Depths.Parse() text="x"',
        '------⚠ System.FormatException',
        '----→ Dog.Dispose()',
        '------→ Depths.Mark() id=2',
        '--→ Depths.Mark() id=3',
        '--→ Depths.Recurse() left=1',
        '----→ Depths.Recurse() left=0',
        '------→ Depths.Mark() id=4',
        '----→ Depths.Mark() id=4',
        '--→ Depths.InnerAsync() id=1',
        '--→ Depths.OuterAsync()',
        '----→ Depths.InnerAsync() id=2',
        '----→ Depths.Mark() id=1',
        '------→ Depths.Mark() id=2',
        '... [the program has exited]',
      ],
    );
  },

  async values(server) {
    await server.text('breakpoint_set', { sourcePath: 'Values.cs', line: 16 });
    await launch(server, 'values');
    assert.match(await wait(server), /\n {2}sold = 2020-02-29T13:04:05.06Z \(System.DateTime\)\n/);
    const inside = async (expression) => (await server.text('evaluate', { expression })).split('\n  ').slice(1);
    assert.deepEqual(await inside('list'), ['[0] = 5 (int)', '[1] = 6 (int)', '[2] = 7 (int)']);
    assert.deepEqual(await inside('prices'), ['["a"] = 1 (int)', '["c"] = 3 (int)']);
    assert.deepEqual(await inside('set'), ['[0] = "x" (string)']);
    assert.deepEqual(await inside('none'), ['Count = 0']);
    assert.deepEqual(await inside('ticket'), [
      'Id = f81d4fae-8dec-91d0-a765-00a0c91e6bf6 (System.Guid)',
      'Sold = 2020-02-29T13:04:05.06Z (System.DateTime)',
      'Used = 2021-01-01T00:00:00-03:30 (System.DateTimeOffset)',
      'Lasts = 1h 30m (System.TimeSpan)',
    ]);
    assert.match(
      await server.text('variables_get', { depth: 2, maxChildren: 1 }),
      /\n {4}\[0\] = 5 \(int\)\n {4}\.\.\. \[truncated: showing 1 of 3\]/,
    );
    assert.match(await server.error('invalid_args', 'evaluate', { expression: 'list.Sum()' }), /an overload/);
    assert.match(await server.error('timeout', 'evaluate', { expression: 'Debuggee.Values.Hang()' }), /stuck/);
  },

  async unhandled(server) {
    await launch(server, 'fail');
    assert.match(
      await wait(server),
      /exception : System.InvalidOperationException: cannot load \[unhandled; continuing ends/,
    );
    const autopsy = await server.text('exception_autopsy');
    assert.match(
      autopsy,
      /\ninner : System.FormatException: .*'seven'.*\n {2}from Debuggee.Failing.Load\(String text\) at Failing.cs L16\n/,
    );
    assert.match(autopsy, /\n> L20: +throw new InvalidOperationException.*\nlocals :.*text = "seven"/s);
  },

  async thrown(server) {
    await server.text('breakpoint_set_exception', { filters: ['all'] });
    await launch(server, 'fail');
    assert.match(
      await wait(server),
      /FormatException.*\[thrown.*\nframe \d+ : Debuggee.Failing.Load\(\) at Failing.cs L16/,
    );
    assert.match(await next(server), /InvalidOperationException: cannot load \[thrown/);
    assert.match(await next(server), /InvalidOperationException: cannot load \[unhandled/);
    assert.match(await next(server), /^state : exited/);
  },

  async waits(server) {
    assert.match(await launch(server, 'wait', { stopAtEntry: true }), /stopped \(entry,.*Program.cs L6/s);
    await server.text('debug_continue');
    assert.match(await server.error('not_ready', 'evaluate', { expression: '1' }), /is running\nnext: .*debug_pause/);
    await outputUntil(server, /all wait/);
    const report = await server.text('hang_analyze');
    const waits = [...report.matchAll(/^thread \d+ \((.*)\) waits on : (.*)$/gm)].map((match) => match.slice(1));
    assert.deepEqual(Object.fromEntries(waits), {
      'Main Thread': 'sleep',
      monitor: 'monitor (to enter a lock)',
      handle: 'wait handle',
      semaphore: 'semaphore',
      task: 'task',
      join: 'join',
      await: 'await',
    });
    assert.match(await server.text('threads_list'), /: Main Thread \[stopped here\]/);
    await server.error('not_found', 'stacktrace_get', { threadId: 1 });
  },

  async 'not-a-program'(server) {
    assert.match(await server.error('not_found', 'debug_launch', { program: 'None.dll' }), /does not exist/);
    await server.text('debug_launch', { program: 'nuget.config' });
    assert.match(await wait(server), /^state : exited/);
  },
};

function scenarios(root, adapterFor) {
  for (const [name, scenario] of Object.entries(SCENARIOS)) {
    test(name, async (t) => {
      const server = await debugging(t, root, adapterFor(join(checkout, 'tests/fixtures/netcoredbg', `${name}.jsonl`)));
      await scenario(server);
      assert.match(await server.text('debug_disconnect'), /^state : idle/);
      await until(() => server.started().length === 0);
    });
  }
}

describe('netcoredbg', withNetcoredbg(), () => {
  const root = copyOf('tests/fixtures/debuggee');
  before(() => {
    const env = dotnetEnvironment();
    execFileSync(join(env.DOTNET_ROOT, 'dotnet'), ['build', '--disable-build-servers'], { cwd: root, env });
  });
  scenarios(root, (tape) => (process.env.UPDATE_TAPES ? onTape('record', tape, root, netcoredbg) : netcoredbg));

  test('a library is not launched', async (t) => {
    const folder = copyOf('tests/fixtures/debuggee');
    write(folder, {
      'Debuggee.csproj': readFileSync(join(folder, 'Debuggee.csproj'), 'utf8').replace('Exe', 'Library'),
    });
    const server = await debugging(t, folder, netcoredbg);
    assert.match(await server.error('invalid_args', 'debug_launch', { program: 'Debuggee' }), /is a library/);
  });
});

describe('tapes of netcoredbg', () => {
  const root = copyOf('tests/fixtures/debuggee');
  write(root, { [program]: '' });
  scenarios(root, (tape) => onTape('replay', tape, root));
});
