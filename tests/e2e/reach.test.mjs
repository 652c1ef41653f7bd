import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertProblem, doctor } from './support/binary.mjs';
import { NO_MATCH, open, typesIn } from './support/client.mjs';
import { appWith, csproj, folderWith, GIT, slnx } from './support/workspace.mjs';

/** `repo/app` holds the solution; `repo-other` lies beside the repository, under a name that extends its name. */
function layout(extra = {}) {
  const top = folderWith({
    'repo/app/All.slnx': slnx('App.csproj'),
    'repo/app/App.csproj': csproj(),
    'repo/app/A.cs': 'class A { }',
    'repo/docs/D.cs': '// marker in docs',
    'repo-other/O.cs': 'class Outside { } // marker',
    'repo-other/notes.txt': 'class Notes { }',
    ...extra,
  });
  return { top, solution: join(top, 'repo/app/All.slnx'), outside: join(top, 'repo-other') };
}
const IN_GIT = { 'repo/.git/HEAD': GIT['.git/HEAD'] };
const marker = (path) => ({ path, pattern: 'marker' });

test('the root is the git repository that holds the solution', async (t) => {
  const { top, solution } = layout(IN_GIT);
  assert.equal(doctor(solution).root, join(top, 'repo'));
  assert.deepEqual(await (await open(t, solution)).call('search_regex', marker('../docs')), [
    '../docs/D.cs L1: // marker in docs',
  ]);
});

test('a .git file, as in a worktree, marks a repository too', () => {
  const { top, solution } = layout({ 'repo/.git': 'gitdir: ../elsewhere\n' });
  assert.equal(doctor(solution).root, join(top, 'repo'));
});

test("outside a repository the root is the solution's folder", async (t) => {
  const { top, solution } = layout();
  assert.equal(doctor(solution).root, join(top, 'repo/app'));
  await (await open(t, solution)).error('outside_workspace', 'search_regex', marker('../docs'));
});

test('every path argument is refused outside the root, whether or not it exists', async (t) => {
  const { solution, outside } = layout(IN_GIT);
  const server = await open(t, solution);
  for (const path of [outside, '../../repo-other', '..\\..\\repo-other', '../..', '../../absent']) {
    await server.error('outside_workspace', 'search_regex', marker(path));
    await server.error('outside_workspace', 'list_classes_in_folder', { folderPath: path });
    await server.error('outside_workspace', 'set_resolve_base_path', { basePath: path });
  }
});

test('--allow-path opens one more folder', async (t) => {
  const { top, solution, outside } = layout(IN_GIT);
  const server = await open(t, solution, { flags: ['--allow-path', outside] });
  assert.deepEqual(await server.call('search_regex', marker(outside)), [
    '../../repo-other/O.cs L1: class Outside { } // marker',
  ]);
  await server.error('outside_workspace', 'search_regex', marker(top));
});

test('symbolic links do not lead a path argument or a search out', async (t) => {
  const { top, solution, outside } = layout(IN_GIT);
  symlinkSync(outside, join(top, 'repo/app/folder'));
  symlinkSync(join(outside, 'O.cs'), join(top, 'repo/app/File.cs'));
  const server = await open(t, solution);
  for (const path of ['folder', 'folder/O.cs', 'File.cs'])
    await server.error('outside_workspace', 'search_regex', marker(path));
  await server.error('outside_workspace', 'set_resolve_base_path', { basePath: 'folder' });
  const blocks = await server.call('search_regex', marker('.'));
  assert.equal(blocks[0], NO_MATCH);
  assert.doesNotMatch(blocks.join('\n'), /Outside/);
});

test('loading reads the sources that a project names anywhere, but no other kind of file', async (t) => {
  const items = '<Compile Include="../../repo-other/O.cs;../../repo-other/notes.txt" />';
  const { solution } = layout({ ...IN_GIT, 'repo/app/App.csproj': csproj({ items }) });
  const types = (await typesIn(t, solution)).filter((block) => !block.startsWith('... ['));
  assert.deepEqual(types, ['../../repo-other/O.cs L1-1: class Outside', 'A.cs L1-1: class A']);
  assertProblem(doctor(solution), /notes\.txt/);
});

test('a link named like a source file does not expose another kind of file outside', async (t) => {
  const { top, solution, outside } = layout(IN_GIT);
  symlinkSync(join(outside, 'notes.txt'), join(top, 'repo/app/Notes.cs'));
  assert.doesNotMatch((await typesIn(t, solution)).join('\n'), /class Notes/);
  assertProblem(doctor(solution), /Notes\.cs/);
});

test('link loops and dangling links end, and each type is listed once', async (t) => {
  const root = appWith({ 'src/A.cs': 'class A { }' });
  for (const [link, target] of Object.entries({
    'src/up': '..',
    'src/here': '.',
    'One.cs': 'Two.cs',
    'Two.cs': 'One.cs',
    'Gone.cs': 'absent',
  })) {
    symlinkSync(target, join(root, link));
  }
  const server = await open(t, root);
  const entries = (blocks) => blocks.filter((block) => !block.startsWith('... ['));
  assert.deepEqual(entries(await server.types()), ['src/A.cs L1-1: class A']);
  assert.deepEqual(entries(await server.call('search_regex', { path: '.', pattern: 'class' })), [
    'src/A.cs L1: class A { }',
  ]);
});

test('a workspace may itself be reached through a link', async (t) => {
  const link = join(folderWith(), 'link');
  symlinkSync(appWith({ 'src/A.cs': 'class A { }' }), link);
  const server = await open(t, link);
  assert.deepEqual(await server.call('list_classes_in_folder', { folderPath: join(link, 'src') }), [
    'src/A.cs L1-1: class A',
  ]);
});

test('a workspace behind a link, as /tmp is on macOS, may be named through it in every argument', async (t) => {
  const top = folderWith({ 'private/tmp/App/A.cs': 'class A { }', 'private/tmp/App/B.cs': 'class B : A { }' });
  symlinkSync('private/tmp', join(top, 'tmp'));
  const named = join(top, 'tmp/App');
  const server = await open(t, named, { flags: ['--toolsets', 'all'], env: { XDG_STATE_HOME: folderWith() } });
  for (const root of [named, named.replace(/App$/, 'APP')]) {
    assert.equal(await server.text('search_regex', { path: `${root}/A.cs`, pattern: 'A' }), 'A.cs L1: class A { }');
    assert.match((await server.call('find_references', { symbol: `${root}/A.cs:1:7` })).join(), /B\.cs/);
  }
  await server.call('transaction_start');
  await server.call('edit_file', { path: `${named}/B.cs`, action: 'rename', newPath: `${named}/C.cs` });
  await server.call('transaction_commit');
  assert.deepEqual(await server.types(), ['A.cs L1-1: class A', 'C.cs L1-1: class B : A']);
});
