import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, statSync, symlinkSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { editing, FILES, filesIn, hasJournal, sources, stageRename } from './support/edits.mjs';
import { asServerHas, isWindows, onlyUnix } from './support/emulator.mjs';
import { needs } from './support/outside.mjs';
import { appWith, csproj, folderWith, write } from './support/workspace.mjs';

test('the edit tools are off by default, and marked as what they are', async (t) => {
  const root = appWith(sources('Shared'));
  assert.match(await (await open(t, root)).error('unavailable', 'transaction_start'), /add edit to --toolsets/);
  const { tools } = await (await editing(t, root)).client.listTools();
  const hints = (name) => tools.find((tool) => tool.name === name).annotations;
  assert.deepEqual(
    [
      hints('transaction_commit').destructiveHint,
      hints('rename_symbol').readOnlyHint,
      hints('transaction_preview').readOnlyHint,
    ],
    [true, false, true],
  );
});

test('nothing is written before the commit, and everything by it', async (t) => {
  const root = appWith(sources('Shared'));
  chmodSync(join(root, 'A.cs'), 0o640);
  const server = await stageRename(await editing(t, root), 'Shared', 'Common');
  await server.call('edit_file', { path: 'A.cs', action: 'rename', newPath: 'new/Common.cs' });
  assert.deepEqual(filesIn(root), sources('Shared'));
  assert.match(await server.text('server_status'), /^transaction : open, with 2 steps$/m);
  const staged = (await server.call('transaction_preview')).at(-1);
  const answer = await server.text('transaction_commit');
  assert.match(answer, new RegExp(`^committed : ${FILES + 1} files\n.*${staged}$`, 's'));
  const { 'A.cs': moved, ...others } = sources('Common');
  assert.deepEqual(filesIn(root), { 'new/Common.cs': moved, ...others });
  if (!isWindows) assert.equal(statSync(join(root, 'new/Common.cs')).mode & 0o777, 0o640);
  write(root, { 'new/Common.cs': 'class Later { }' });
  assert.match((await server.call('get_outline', { path: 'new' }))[0], /Later/);
  await server.error('invalid_args', 'transaction_commit');
});

test('an outside edit and a read-only file each stop the commit with nothing lost', async (t) => {
  const root = appWith(sources('Shared'));
  const server = await stageRename(await editing(t, root), 'Shared', 'Common');
  write(root, { 'd1/U1.cs': 'class Theirs { }' });
  assert.match(
    await server.error('conflict', 'transaction_commit'),
    /d1\/U1\.cs has changed on disk.*no file was changed/,
  );
  assert.deepEqual(filesIn(root), { ...sources('Shared'), 'd1/U1.cs': 'class Theirs { }' });
  write(root, sources('Shared'));

  chmodSync(join(root, 'd2/U2.cs'), 0o444);
  assert.match(await server.error('unavailable', 'transaction_commit'), /d2\/U2\.cs is read-only/);
  assert.deepEqual(filesIn(root), sources('Shared'));
  chmodSync(join(root, 'd2/U2.cs'), 0o644);
  await server.call('transaction_commit');
  assert.deepEqual(filesIn(root), sources('Common'));
});

test('a link stops the commit with nothing lost', onlyUnix('symbolic links'), async (t) => {
  const [root, elsewhere] = [appWith(sources('Shared')), folderWith()];
  const server = await stageRename(await editing(t, root), 'Shared', 'Common');
  await server.call('edit_file', { path: 'later/B.cs', action: 'create', content: '' });
  symlinkSync(elsewhere, join(root, 'later'));
  await server.error('outside_workspace', 'transaction_commit');
  assert.deepEqual([filesIn(elsewhere), filesIn(root)], [{}, sources('Shared')]);
  await server.call('transaction_history', { action: 'undo' });
  // The project's sources now include whatever lies behind the link, so the rename is no longer proved.
  assert.match(await server.error('conflict', 'transaction_commit'), /not searched: later: a symbolic link/);
  unlinkSync(join(root, 'later'));
  await server.call('transaction_commit');
  assert.deepEqual(filesIn(root), sources('Common'));
});

for (const isStateShared of [true, false]) {
  test(
    `of two servers that commit at once, one wins whole (${isStateShared ? 'one state folder' : 'two'})`,
    isStateShared ? {} : onlyUnix('a lock on a folder'),
    async (t) => {
      const [root, state] = [appWith(sources('N')), folderWith()];
      const servers = [await editing(t, root, state), await editing(t, root, isStateShared ? state : undefined)];
      // Wine numbers its processes by itself.
      const id = isWindows ? '\\d+' : servers[1].client.transport.pid;
      const other = new RegExp(`^other instance : process ${id}, .*can edit$`, 'm');
      assert.equal(other.test(await servers[0].text('server_status')), isStateShared);
      for (let name = 'N'; name.length < 5; ) {
        await Promise.all(servers.map((server, index) => stageRename(server, name, name + index)));
        const answers = await Promise.all(
          servers.map((server) => server.client.callTool({ name: 'transaction_commit' })),
        );
        const winner = answers.findIndex((answer) => !answer.isError);
        assert.match(answers[1 - winner].content[0].text, /^conflict: .* has changed on disk/);
        name += winner;
        assert.deepEqual(filesIn(root), sources(name));
        await servers[1 - winner].call('transaction_rollback');
      }
      await servers[1].close();
      assert.doesNotMatch(await servers[0].text('server_status'), /other instance/);
    },
  );
}

for (const flags of [[], ['--no-watch']]) {
  test(`of two servers that give one name to two types at once, one wins ${flags}`, async (t) => {
    const files = { 'A.cs': 'class A { }', 'B.cs': 'class B { }', 'C.cs': 'class C { }', 'D.cs': 'class D { }' };
    const root = appWith(files);
    const settings = { flags: ['--toolsets', 'all', ...flags], env: { XDG_STATE_HOME: asServerHas(folderWith()) } };
    const servers = [await open(t, root, settings), await open(t, root, settings)];
    const commitBoth = () => Promise.all(servers.map(({ client }) => client.callTool({ name: 'transaction_commit' })));

    await Promise.all([stageRename(servers[0], 'A', 'Same'), stageRename(servers[1], 'B', 'Same')]);
    const answers = await commitBoth();
    const loser = answers.findIndex((answer) => answer.isError);
    assert.match(answers[loser].content[0].text, /^conflict: the code has changed since it was staged, and step 1 /);
    assert.deepEqual(filesIn(root), { ...files, [['B.cs', 'A.cs'][loser]]: 'class Same { }' });
    assert.match(await servers[loser].text('transaction_rollback'), /^rolled back : 1 step/);

    await Promise.all([stageRename(servers[0], 'C', 'One'), stageRename(servers[1], 'D', 'Two')]);
    for (const answer of await commitBoth()) assert.match(answer.content[0].text, /^committed : 1 file/);
  });
}

test('a use that is written after a rename was staged stops the commit, and nothing is lost', async (t) => {
  const root = appWith(sources('Shared'));
  const server = await stageRename(await editing(t, root), 'Shared', 'Common');
  const late = { 'late/Late.cs': 'class Late : Shared { }' };
  write(root, late);
  assert.match(await server.error('conflict', 'transaction_commit'), /other changes to late\/Late\.cs/);
  assert.deepEqual(filesIn(root), { ...sources('Shared'), ...late });

  const unrelated = { 'late/Late.cs': 'class Late { }' };
  write(root, unrelated);
  await server.call('transaction_commit');
  assert.deepEqual(filesIn(root), { ...sources('Common'), ...unrelated });
});

const MOUNT = ['--user', '--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...MOUNT, 'mount', '-t', 'tmpfs', 'none', folderWith()]).status === 0;

for (const full of ['workspace', 'journal']) {
  test(
    `a full disk under the ${full} loses nothing`,
    isWindows ? onlyUnix('a small disk') : needs('unshare with user namespaces, to mount a small disk', canMount),
    async (t) => {
      const padding = `// ${'x'.repeat(8000)}`;
      const [small, source, large] = [
        folderWith(),
        folderWith({ 'App.csproj': csproj(), ...sources('Shared', padding) }),
        folderWith(),
      ];
      const [root, state] = full === 'workspace' ? [small, large] : [large, small];
      const script =
        'mount -t tmpfs -o size=4m none "$1" && cp -r "$2"/. "$3" && head -c 3300k /dev/zero > "$1/.filler" && shift 3 && exec "$@"';
      const flags = [
        ...MOUNT,
        'sh',
        '-c',
        script,
        'sh',
        small,
        source,
        root,
        binary,
        '--workspace',
        root,
        '--toolsets',
        'all',
      ];
      const server = await open(t, undefined, {
        program: 'unshare',
        flags,
        env: { PATH: process.env.PATH, XDG_STATE_HOME: state },
      });
      // The disk exists only where the server runs.
      const inside = (path) => `/proc/${server.client.transport.pid}/root${path}`;
      const files = () =>
        Object.fromEntries(Object.entries(filesIn(inside(root))).filter(([path]) => path !== '.filler'));
      await stageRename(server, 'Shared', 'Common');
      assert.match(
        await server.error('unavailable', 'transaction_commit'),
        /(the disk is full|No space left).*no file was changed/,
      );
      assert.deepEqual([files(), hasJournal(inside(state))], [sources('Shared', padding), false]);
      unlinkSync(inside(`${small}/.filler`));
      await server.call('transaction_commit');
      assert.deepEqual(files(), sources('Common', padding));
    },
  );
}
