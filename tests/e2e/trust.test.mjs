import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { binary, environment, run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { everything, NO_FEEDS, processesUsing, root, trusting, until } from './support/trust.mjs';
import { appWith, csproj, folderWith, referencing, slnx, write } from './support/workspace.mjs';

const SLOW_BUILD = '<Target Name="Slow" BeforeTargets="CoreCompile"><Exec Command="touch ran; sleep 600" /></Target>';

test('without --trust nothing of the repository runs', async (t) => {
  const folder = appWith({ 'A.cs': 'class A { }' }, csproj({ rest: SLOW_BUILD }));
  const server = await open(t, folder, { env: { DOTNET_ROOT: root } });
  assert.match(await server.text('check'), /^verdict : clean\ndecided by : the built-in binder/);
  assert.match(await server.text('server_status'), /^trust : off/m);
  assert.deepEqual(everything(folder), ['A.cs', 'App.csproj']);
});

test('check is announced as read-only only without --trust', async (t) => {
  for (const flags of [[], ['--trust']]) {
    const { tools } = await (await open(t, appWith({}), { flags })).client.listTools();
    assert.equal(tools.find((tool) => tool.name === 'check').annotations.readOnlyHint, flags.length === 0);
  }
});

test('with --trust and no SDK the binder answers, and says why', async (t) => {
  const folder = appWith({ 'A.cs': 'class A { }' });
  const server = await open(t, folder, { flags: ['--trust'] });
  assert.match((await server.call('check')).join('\n'), /^verdict : unknown\n.*binder.*\n.*App: no \.NET SDK/);
  assert.equal(run(['check', '--trust'], { cwd: folder }).status, 1);
  write(folder, { 'A.cs': 'class A : Absent { }' });
  assert.match((await server.call('check')).join('\n'), /^verdict : errors\n.*\nA\.cs L1:11 error CS0246/);
});

test('--trust and --sandbox exclude each other', () => {
  const { status, stderr } = run(['doctor', '--trust', '--sandbox'], { cwd: appWith({}) });
  assert.equal(status, 1);
  assert.match(stderr, /drop --trust or --sandbox/);
});

describe('the real compiler', needs('a .NET SDK in DOTNET_ROOT', root && existsSync(join(root, 'sdk'))), () => {
  test('judges the staged text, and the same after its commit', async (t) => {
    const files = { ...NO_FEEDS, 'A.cs': 'class A { B b; }', 'B.cs': 'class B { }' };
    const folder = appWith({ ...files, '.editorconfig': '[*.cs]\ndotnet_diagnostic.CS0169.severity = none' });
    const server = await open(t, folder, trusting(['--toolsets', 'all']));
    const check = async () => (await server.call('check')).slice(0, -1).join('\n');
    await server.call('transaction_start');
    await server.call('rename_symbol', { symbol: 'B', newName: 'C', renameFile: true });
    assert.equal(await check(), 'verdict : clean\ndecided by : the C# compiler, on 1 project');
    await server.call('edit_member', { symbol: 'C', action: 'add', code: 'int M() { int n; return n; }' });
    assert.match(await check(), /^verdict : errors\n.*compiler.*\nC\.cs L\d+:\d+ error CS0165[^\n]*$/);
    await server.call('transaction_history', { action: 'undo' });
    await server.call('transaction_commit');
    assert.match(await check(), /^verdict : clean\n[^\n]*$/);
  });

  test('judges files, projects, the solution and snippets as they are now, and leaves nothing behind', async (t) => {
    const folder = folderWith({
      ...NO_FEEDS,
      'All.slnx': slnx('Lib/Lib.csproj', 'App/App.csproj'),
      'Lib/Lib.csproj': csproj({ properties: '<ImplicitUsings>enable</ImplicitUsings>' }),
      'Lib/Lib.cs': 'public static class Lib { public static int One() => 1; }',
      'Lib/Other.cs': 'class Other { }',
      'App/App.csproj': referencing('Lib'),
      'App/App.cs': 'public static class App { public static int Two() => Lib.One() + 1; }',
    });
    const [before, settings] = [everything(folder), trusting()];
    const server = await open(t, folder, settings);
    const check = async (args) => (await server.call('check', args)).join('\n');
    assert.equal(await check(), 'verdict : clean\ndecided by : the C# compiler, on 2 projects');
    assert.deepEqual(everything(folder), before);

    // Definite assignment is beyond the binder.
    write(folder, { 'Lib/Lib.cs': 'public static class Lib { public static int One() { int n; return n; } }' });
    assert.match(
      await check({ path: 'Lib/Lib.cs' }),
      /^verdict : errors\n.*compiler.*\nLib\/Lib\.cs L1:67 error CS0165/,
    );
    assert.match(
      await check({ path: 'Lib/Other.cs' }),
      /^verdict : unknown\n.*\n.*1 error elsewhere, first Lib\/Lib\.cs/,
    );
    assert.match(await check({ project: 'App' }), /^verdict : unknown\n.*\n.*references Lib, which does not compile/);

    write(folder, { 'Lib/Lib.cs': 'public static class Lib { public static int Uno() { int n; return 1; } }' });
    assert.match(await check({ project: 'App' }), /^verdict : errors\n.*\nApp\/App\.cs L1:58 error CS0117/);
    assert.match(await check({ project: 'Lib' }), /^verdict : clean\n.*\nLib\/Lib\.cs L1:57 warning CS0168[^\n]*$/);
    assert.doesNotMatch(await check({ project: 'Lib', severity: 'error' }), /CS0168/);
    assert.match(await check({ project: 'Lib', snippet: 'Console.Write(Lib.Uno());' }), /^verdict : clean\n[^\n]*$/);
    assert.match(await check({ project: 'Lib', snippet: 'class S { int M() { } }' }), /\(snippet\) L1:15 error CS0161/);

    write(folder, {
      'Lib/New.cs': 'public class New { public int Size(int[] items) => items.Count(); }',
      '.editorconfig': '[*.cs]\ndotnet_diagnostic.CA1829.severity = error',
    });
    assert.match(await check({ path: 'Lib/New.cs' }), /^verdict : errors\n.*\nLib\/New\.cs L1:52 error CA1829/);

    await server.close();
    await until(() => readdirSync(settings.temporary).length === 0 && processesUsing(settings.temporary).length === 0);
  });

  test('a failed restore is unknown, with the reason', async (t) => {
    const project = csproj({ items: '<PackageReference Include="No.Such.Package" Version="1.0.0" />' });
    const server = await open(t, appWith({ ...NO_FEEDS, 'A.cs': 'class A { }' }, project), trusting());
    assert.match((await server.call('check')).join('\n'), /^verdict : unknown\n.*\n.*restore failed: NU.*No\.Such/);
  });

  test('a time-out is unknown, with the reason', async (t) => {
    const folder = appWith({ ...NO_FEEDS, 'A.cs': 'class A { }' }, csproj({ rest: SLOW_BUILD }));
    const server = await open(t, folder, trusting(['--timeout', '12']));
    assert.match((await server.call('check')).join('\n'), /^verdict : unknown\n.*\n.*timed out/);
  });

  test('a server that is killed takes the build with it', async () => {
    const folder = appWith({ ...NO_FEEDS, 'A.cs': 'class A { }' }, csproj({ rest: SLOW_BUILD }));
    const { env, temporary } = trusting();
    const child = spawn(binary, ['check', '--trust'], { cwd: folder, env: environment(env), stdio: 'ignore' });
    await until(() => existsSync(join(folder, 'ran')));
    assert.ok(processesUsing(temporary).length > 3);
    child.kill('SIGKILL');
    await once(child, 'exit');
    await until(() => processesUsing(temporary).length === 0);
    assert.deepEqual(everything(temporary), []);
  });
});
