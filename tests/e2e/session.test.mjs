import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { open } from './support/client.mjs';
import { asServerHas } from './support/emulator.mjs';
import { csproj, folderWith, lines, slnx, write } from './support/workspace.mjs';

const solution = () =>
  folderWith({ 'All.slnx': slnx('src/A/A.csproj'), 'src/A/A.csproj': csproj(), 'src/A/One.cs': 'class One { }' });
const status = (root, base, projects) =>
  lines(
    `solution : ${asServerHas(root)}/All.slnx`,
    `resolveBaseDirectory : ${asServerHas(base)}`,
    `projects : ${projects}`,
  );
const withoutTime = (text) => text.replace(/\(\d+ ms\)$/, '(N ms)');

test('reload_solution reads edits, deletions and new projects', async (t) => {
  const root = solution();
  const server = await open(t, join(root, 'All.slnx'));
  await server.types();
  rmSync(join(root, 'src/A/One.cs'));
  write(root, {
    'All.slnx': slnx('src/A/A.csproj', 'src/B/B.csproj'),
    'src/A/Two.cs': 'class Two { }',
    'src/B/B.csproj': csproj(),
    'src/B/Three.cs': 'class Three { }',
  });
  assert.equal(
    withoutTime(await server.text('reload_solution')),
    lines(status(root, root, 2), 'reloaded : true (N ms)'),
  );
  assert.deepEqual((await server.types()).sort(), ['src/A/Two.cs L1-1: class Two', 'src/B/Three.cs L1-1: class Three']);
});

test('--no-watch answers from the snapshot, bodies too, until a reload', async (t) => {
  const root = solution();
  write(root, { 'src/A/One.cs': 'class One { int M() { return 1; } }' });
  const server = await open(t, root, { flags: ['--no-watch'] });
  const body = () => server.text('get_method', { typeDeclaration: 'class One', methodDeclaration: 'M()' });
  await server.types();
  write(root, { 'src/A/One.cs': '\nclass One { int M() { return 22; } }' });
  assert.deepEqual(await server.types(), ['src/A/One.cs L1-1: class One']);
  assert.match(await body(), /return 1;$/);
  await server.call('reload_solution');
  assert.deepEqual(await server.types(), ['src/A/One.cs L2-2: class One']);
  assert.match(await body(), /return 22;$/);
});

test('a reload that fails is an error, and a later one recovers', async (t) => {
  const root = solution();
  const server = await open(t, join(root, 'All.slnx'));
  const before = await server.types();
  write(root, { 'All.slnx': '<Solution><Project' });
  assert.match(await server.error('\\w+', 'reload_solution'), /All\.slnx/);
  write(root, { 'All.slnx': slnx('src/A/A.csproj') });
  await server.call('reload_solution');
  assert.deepEqual(await server.types(), before);
});

test('set_resolve_base_path moves the base of input and output, and empty restores it', async (t) => {
  const root = solution();
  const server = await open(t, join(root, 'All.slnx'));
  const move = (basePath) => server.text('set_resolve_base_path', { basePath });
  assert.equal(await move('src'), status(root, join(root, 'src'), 1));
  assert.deepEqual(await server.call('list_classes_in_folder', { folderPath: 'A' }), ['A/One.cs L1-1: class One']);
  assert.equal(await move('A'), status(root, join(root, 'src/A'), 1));
  assert.deepEqual(await server.call('search_regex', { path: '.', pattern: 'One' }), ['One.cs L1: class One { }']);
  assert.equal(await move(''), status(root, root, 1));
  assert.deepEqual(await server.types(), ['src/A/One.cs L1-1: class One']);
});

test('an absolute base survives a reload, and paths outside it go up', async (t) => {
  const root = solution();
  write(root, { 'docs/readme.md': '' });
  const server = await open(t, join(root, 'All.slnx'));
  await server.call('set_resolve_base_path', { basePath: join(root, 'docs') });
  const expected = lines(status(root, join(root, 'docs'), 1), 'reloaded : true (N ms)');
  assert.equal(withoutTime(await server.text('reload_solution')), expected);
  assert.deepEqual(await server.types(), ['../src/A/One.cs L1-1: class One']);
});

test('a base that does not exist is refused, and the old one stays', async (t) => {
  const server = await open(t, solution());
  await server.error('not_found', 'set_resolve_base_path', { basePath: 'absent' });
  assert.deepEqual(await server.types(), ['src/A/One.cs L1-1: class One']);
});
