import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { signatures } from '../e2e/support/client.mjs';
import { asServerHas, isWindows, isWine, onlyUnix } from '../e2e/support/emulator.mjs';
import { appWith, csproj, define, folderWith, GIT, manyTypes, props, slnx, write } from '../e2e/support/workspace.mjs';
import { allHosts, native, sandbox } from './support/hosts.mjs';

const hosts = allHosts();
const names = async (server) => signatures(await server.types()).map((line) => line.replace('class ', ''));
const uriOf = (path) => pathToFileURL(asServerHas(path), { windows: isWindows }).href;
const DANGLING = '... [not indexed: 1 file; sharpscope doctor says why]';
const isLinux = process.platform === 'linux' && !isWindows;
const watching = hosts.map((host) => [host]);
const polling = hosts.filter((host) => host !== sandbox).map((host) => [host, ['--poll']]);

for (const [host, flags] of [...watching, ...polling]) {
  describe(`freshness: ${host.name} ${flags ?? ''}`, () => {
    test('every kind of write is seen by the next call, and nothing is written', async (t) => {
      const root = folderWith({
        ...GIT,
        'All.slnx': slnx('app/App.csproj'),
        'app/App.csproj': csproj(),
        'app/A.cs': 'class A1 { }',
        'other/Other.csproj': csproj(),
        'other/O.cs': 'class O { }',
        'kept/K.cs': 'class K1 { }',
      });
      const at = (path) => join(root, path);
      // Old enough for polling to trust its stamps.
      if (flags) await sleep(2100);
      const server = await host.open(t, at('All.slnx'), flags);
      const after = async (change, ...expected) => {
        change();
        assert.deepEqual((await names(server)).sort(), expected, String(change));
      };
      await after(() => {}, 'A1');
      await after(() => {
        const { atime, mtime } = fs.statSync(at('app/A.cs'));
        write(root, { 'app/A.cs': 'class A2 { }' });
        fs.utimesSync(at('app/A.cs'), atime, mtime);
      }, 'A2');
      await after(() => {
        write(root, { 'app/.A.cs.tmp': 'class A3 { }\n#if ON\nclass On { }\n#endif' });
        fs.renameSync(at('app/.A.cs.tmp'), at('app/A.cs'));
      }, 'A3');
      await after(() => write(root, { 'app/x/y/z/B.cs': 'class B1 { }' }), 'A3', 'B1');
      await after(() => fs.renameSync(at('app/x'), at('app/moved')), 'A3', 'B1');
      // Wine goes on reporting a moved folder's events under its old name.
      if (!isWine || flags) {
        await after(() => write(root, { 'app/moved/y/z/B.cs': 'class B2 { }' }), 'A3', 'B2');
        await after(() => fs.renameSync(at('app/moved/y'), at('away')), 'A3');
        await after(() => fs.renameSync(at('away'), at('app/moved/y')), 'A3', 'B2');
      }
      // Wine knows a folder by its inode, and takes a new one that gets the number of a moved and deleted one for that.
      // The number of an open folder is not given out again.
      for (const folder of isWine ? ['app/moved', 'app/moved/y', 'app/moved/y/z'] : []) {
        const held = fs.openSync(at(folder));
        t.after(() => fs.closeSync(held));
      }
      await after(
        () => {
          fs.rmSync(at('app/moved'), { recursive: true });
          write(root, { 'app/moved/y/z/C.cs': 'class C1 { }' });
        },
        'A3',
        'C1',
      );
      await after(() => write(root, { 'app/moved/y/z/C.cs': 'class C2 { }' }), 'A3', 'C2');
      await after(() => fs.renameSync(at('app/moved/y/z/C.cs'), at('app/moved/y/z/C.txt')), 'A3');
      await after(() => write(root, { 'Directory.Build.props': props(define('ON')) }), 'A3', 'On');
      await after(() => write(root, { 'Directory.Build.props': props(define('NO')) }), 'A3');
      await after(() => write(root, { 'All.slnx': slnx('app/App.csproj', 'other/Other.csproj') }), 'A3', 'O');
      await after(() => write(root, { 'other/Other.csproj': csproj({ items: '<Compile Remove="*.cs" />' }) }), 'A3');
      // Wine shows a symbolic link as the file that it leads to.
      if (isWindows) fs.renameSync(at('kept'), at('gone'));
      else {
        await after(() => fs.symlinkSync('../kept/L.cs', at('app/L.cs')), DANGLING, 'A3');
        await after(() => write(root, { 'kept/L.cs': 'class L1 { }' }), 'A3', 'L1');
        await after(() => write(root, { 'kept/L.cs': 'class L2 { }' }), 'A3', 'L2');
        await after(() => fs.renameSync(at('kept'), at('gone')), DANGLING, 'A3');
        await after(() => fs.unlinkSync(at('app/L.cs')), 'A3');
      }
      await after(() => fs.linkSync(at('gone/K.cs'), at('app/K.cs')), 'A3', 'K1');
      await after(() => write(root, { 'gone/K.cs': 'class K2 { }' }), 'A3', 'K2');

      write(root, { 'All.slnx': '<<<<<<< HEAD' });
      assert.match(await server.error('invalid_args', 'list_classes_in_namespace'), /Solution file cannot be read/);
      await after(() => write(root, { 'All.slnx': slnx('app/App.csproj'), 'app/A.cs': 'class A4 { }' }), 'A4', 'K2');
      assert.deepEqual(fs.readdirSync(root).sort(), [
        '.git',
        'All.slnx',
        'Directory.Build.props',
        'app',
        'gone',
        'other',
      ]);
      assert.match(
        await server.text('server_status'),
        flags || (host.name === 'Node' && !isLinux) ? /freshness : polling/ : /freshness : watching\n/,
      );
    });

    test('a restore is seen', async (t) => {
      const root = appWith({}, csproj({ items: '<PackageReference Include="Tool" Version="1.0.0" />' }));
      const server = await host.open(t, root, flags);
      assert.match((await server.call('project_health')).join('\n'), /types missing.*dotnet restore/s);
      const assets = {
        targets: { 'net10.0': { 'Tool/1.0.0': { type: 'package' } } },
        libraries: { 'Tool/1.0.0': { path: 'tool/1.0.0' } },
      };
      write(root, { 'obj/project.assets.json': JSON.stringify(assets) });
      assert.match(await server.text('project_health'), /: complete/);
    });

    test('1,000 rounds of writing and asking give no stale answer', async (t) => {
      const root = appWith({ 'A.cs': 'class A { public int F; }', 'B.cs': '' });
      const server = await host.open(t, root, flags);
      for (let round = 1000; round < 2000; round++) {
        write(root, { 'B.cs': `class B { int M(A a) => a.F + ${round}; }` });
        const [, uses] = await server.call('find_references', { symbol: 'A.F' });
        assert.ok(uses.includes(`a.F + ${round};`), `${round}: ${uses}`);
      }
    });

    test('a switch of thousands of files is seen whole', async (t) => {
      const branch = (prefix) =>
        Array.from({ length: 2000 }, (_, n) => [
          `d${n % 40}/${n % 2 ? prefix : 'F'}${n}.cs`,
          `class ${prefix}${n} { }`,
        ]);
      const root = appWith(Object.fromEntries(branch('Old')));
      const server = await host.open(t, root, flags);
      assert.equal((await names(server)).length, 2000);
      for (const [path] of branch('Old')) fs.rmSync(join(root, path));
      write(root, Object.fromEntries(branch('New')));
      assert.deepEqual(
        (await names(server)).sort(),
        branch('New')
          .map((_, n) => `New${n}`)
          .sort(),
      );
    });
  });
}

for (const host of hosts) {
  describe(host.name, () => {
    test('an overflow of the event queue loses nothing, and is told', { skip: !isLinux }, async (t) => {
      const root = appWith({ 'A.cs': 'class A1 { }' });
      const server = await host.open(t, root);
      await server.types();
      const { pid } = server.client.transport;
      const events = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
      process.kill(pid, 'SIGSTOP');
      try {
        await sleep(100);
        for (let n = 0; n <= events; n++) fs.writeFileSync(join(root, `${n % 2}.txt`), 'x');
        write(root, { 'A.cs': 'class A2 { }' });
      } finally {
        process.kill(pid, 'SIGCONT');
      }
      assert.deepEqual(await names(server), ['A2']);
      assert.match(await server.text('server_status'), /overflow of the event queue \(1\)/);
      write(root, { 'A.cs': 'class A3 { }' });
      assert.deepEqual(await names(server), ['A3']);
    });

    test('--no-watch keeps its snapshot until reload_solution', async (t) => {
      const root = appWith({ 'A.cs': 'class A1 { }' });
      const server = await host.open(t, root, ['--no-watch']);
      await server.types();
      write(root, { 'A.cs': 'class A2 { }' });
      assert.deepEqual(await names(server), ['A1']);
      await server.call('reload_solution');
      assert.deepEqual(await names(server), ['A2']);
    });

    test("the client's roots come before the working folder, and may change", async (t) => {
      const [cwd, first, second] = ['InCwd', 'First', 'Second'].map((name) =>
        folderWith({ [`my é/${name}.cs`]: `class ${name} { }` }),
      );
      assert.deepEqual(await names(await host.discover(t, { cwd })), ['InCwd']);
      let roots = [{ uri: uriOf(join(first, 'my é')) }];
      const server = await host.discover(t, { cwd, roots: () => roots });
      assert.deepEqual(await names(server), ['First']);
      roots = [{ uri: uriOf(second) }];
      await server.client.sendRootsListChanged();
      assert.deepEqual(await names(server), ['Second']);
    });

    test(
      'in a home folder it starts, indexes nothing, and says how to open a solution',
      onlyUnix('another home folder'),
      async (t) => {
        const home = folderWith({ 'code/App.csproj': csproj(), 'code/A.cs': 'class A { }' });
        const server = await host.discover(t, { cwd: home, env: { HOME: home } });
        assert.match(
          await server.error('not_found', 'list_classes_in_namespace'),
          /home folder.*\nnext: call switch_solution/,
        );
        assert.match(await server.text('server_status'), /state : no solution/);
        await server.call('switch_solution', { path: 'code' });
        assert.deepEqual(await names(server), ['A']);
        write(home, { 'code/A.cs': 'class B { }' });
        assert.deepEqual(await names(server), ['B']);
      },
    );

    test('a load that outlasts the time-out says how far it is, and goes on', async (t) => {
      const root = appWith(manyTypes(30_000, 'int a, b; void M() { }'));
      const server = await host.open(t, root, ['--timeout', '0.02']);
      const refusals = [];
      for (let isReady = false; !isReady; await sleep(20)) {
        const { isError, content } = await server.client.callTool({ name: 'set_resolve_base_path', arguments: {} });
        if (isError) refusals.push(content[0].text);
        isReady = !isError;
      }
      for (const refusal of refusals) assert.match(refusal, /^(not_ready|timeout): /);
      assert.match(refusals.join('\n'), /^not_ready: .*still loading \(\d+%\)/m);
    });
  });
}

describe('calls in parallel', () => {
  /** Every body has to be bound to find the uses of an operator. */
  const slow = { name: 'find_references', arguments: { symbol: 'Root.operator +' } };
  const large = () =>
    appWith({
      ...manyTypes(20_000, `int M(int[] a) => ${'a.Select(x => x + 1).Sum() + '.repeat(10)}1;`),
      'Root.cs': 'global using System.Linq; public class Root { public static int operator +(Root a, int b) => b; }',
    });
  const cpuTicks = (pid) => fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).join();

  test('a slow call blocks no other, and stops working once cancelled', { skip: !isLinux }, async (t) => {
    const root = large();
    const server = await native.open(t, root);
    await server.call('find_symbol', { query: 'Root' });
    const stop = new AbortController();
    let hasEnded = false;
    const running = server.client.callTool(slow, { signal: stop.signal }).finally(() => (hasEnded = true));
    for (const name of ['First', 'Second']) {
      write(root, { 'New.cs': `class ${name} : Root { }` });
      assert.match((await server.call('find_references', { symbol: 'Root', path: 'New.cs' })).join(), new RegExp(name));
    }
    assert.equal(hasEnded, false);
    stop.abort();
    await assert.rejects(running);
    const { pid } = server.client.transport;
    let before;
    while (before !== cpuTicks(pid)) {
      before = cpuTicks(pid);
      await sleep(300);
    }
    // Had it run to its end, it would have filled the cache.
    assert.ok(Number(/cache (\d+) MB/.exec(await server.text('server_status'))[1]) < 20);
  });

  test('many calls during edits all succeed', async (t) => {
    const root = appWith({ 'A.cs': 'class A { public int F; }' });
    const server = await native.open(t, root);
    const client = async (_, id) => {
      for (let round = 0; round < 40; round++) {
        write(root, { [`B${id}.tmp`]: `class B${id} { int M${round}(A a) => a.F; }` });
        fs.renameSync(join(root, `B${id}.tmp`), join(root, `B${id}.cs`));
        assert.match(
          (await server.call('find_references', { symbol: 'A.F' })).join(),
          new RegExp(`B${id}\\.M${round}:`),
        );
      }
    };
    await Promise.all(Array.from({ length: 16 }, client));
  });
});
