// The Windows binary under Wine, given paths as Windows programs spell them.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { output } from '../e2e/support/binary.mjs';
import { open, signatures } from '../e2e/support/client.mjs';
import { editing, filesIn, stageRename } from '../e2e/support/edits.mjs';
import { appWith, csproj, folderWith, write } from '../e2e/support/workspace.mjs';

const backslashed = (path) => path.replaceAll('/', '\\');
const names = async (server) => signatures(await server.types());

/** Wine's drives and shares are links in this folder. */
function mount(t, name, folder) {
  const link = join(process.env.WINEPREFIX, 'dosdevices', name);
  fs.mkdirSync(join(link, '..'), { recursive: true });
  fs.rmSync(link, { force: true });
  fs.symlinkSync(folder, link);
  t.after(() => fs.rmSync(link));
}

test('a workspace and its files may be named in any spelling', async (t) => {
  const root = appWith({ 'Sub Folder/A.cs': 'class A { }' });
  const spellings = [`z:${backslashed(root).toUpperCase()}`, `\\\\?\\Z:${backslashed(root)}`, backslashed(root)];
  for (const workspace of spellings) {
    const server = await open(t, workspace);
    for (const folder of [...spellings, '.']) {
      const found = await server.text('search_regex', { path: `${folder}\\sub folder\\a.CS`, pattern: 'class' });
      assert.equal(found, 'Sub Folder/A.cs L1: class A { }');
    }
  }
  const { command, args } = JSON.parse(output(['config', 'claude', spellings[1]])).mcpServers.sharpscope;
  assert.match(command, /^[A-Z]:\\.*\\sharpscope\.exe$/);
  assert.deepEqual(args, ['--workspace', `Z:${backslashed(root)}`]);
});

test("a client's root may be written as VS Code writes it", async (t) => {
  const root = folderWith({ 'my é/A.cs': 'class A { }' });
  const server = await open(t, undefined, { roots: () => [{ uri: `file:///z%3A${root}/my%20%C3%A9` }] });
  assert.deepEqual(await names(server), ['class A']);
});

test('a path of over 260 characters is read, watched and committed', async (t) => {
  const deep = `${'a long folder name/'.repeat(16)}App`;
  const top = folderWith({ [`${deep}/App.csproj`]: csproj(), [`${deep}/A.cs`]: 'class A { }' });
  const root = join(top, deep);
  const server = await editing(t, root);
  assert.deepEqual(await names(server), ['class A']);
  write(root, { 'B.cs': 'class B : A { }\r\n' });
  await stageRename(server, 'A', 'C');
  await server.call('edit_file', { path: 'A.cs', action: 'rename', newPath: 'new\\C.cs' });
  await server.call('transaction_commit');
  assert.deepEqual(filesIn(root), { 'B.cs': 'class B : C { }\r\n', 'new/C.cs': 'class C { }' });
  assert.match(await server.text('server_status'), /freshness : watching/);
});

test('a rename may change letter case alone, ours and that of another program', async (t) => {
  const root = appWith({ 'order.cs': 'class order { }' });
  const server = await editing(t, root);
  await server.call('transaction_start');
  await server.call('rename_symbol', { symbol: 'order', newName: 'Order', renameFile: true });
  await server.call('transaction_commit');
  assert.deepEqual(filesIn(root), { 'Order.cs': 'class Order { }' });
  assert.deepEqual(await server.types(), ['Order.cs L1-1: class Order']);
  fs.renameSync(join(root, 'Order.cs'), join(root, 'ORDER.cs'));
  assert.deepEqual(await server.types(), ['ORDER.cs L1-1: class Order']);
});

test('a share is polled, and committed to', async (t) => {
  const share = folderWith({ 'app/App.csproj': csproj(), 'app/A.cs': 'class A { }' });
  mount(t, 'unc/files/code', share);
  const server = await editing(t, '\\\\?\\UNC\\files\\code\\app');
  assert.deepEqual(await names(server), ['class A']);
  assert.match(await server.text('server_status'), /freshness : polling.* shared file system/);
  write(share, { 'app/B.cs': 'class B : A { }' });
  await stageRename(server, 'A', 'C');
  await server.call('edit_file', { path: '\\\\FILES\\code\\app\\D.cs', action: 'create', content: '' });
  await server.call('transaction_commit');
  assert.deepEqual(filesIn(join(share, 'app')), { 'A.cs': 'class C { }', 'B.cs': 'class B : C { }', 'D.cs': '' });
});

test('a substituted drive keeps its letter', async (t) => {
  mount(t, 's:', folderWith({ 'app/App.csproj': csproj(), 'app/A.cs': 'class A { }' }));
  const server = await open(t, 's:\\app');
  assert.match(await server.text('search_regex', { path: 'S:\\app\\A.cs', pattern: 'class' }), /^A\.cs L1/);
});

test('after more events than fit, every file is compared', async (t) => {
  const root = appWith({ 'A.cs': 'class A1 { }' });
  const server = await open(t, root);
  await server.types();
  for (let n = 0; n < 3000; n++) fs.writeFileSync(join(root, `${'x'.repeat(200)}${n}.txt`), '');
  write(root, { 'A.cs': 'class A2 { }' });
  assert.deepEqual(await names(server), ['class A2']);
  write(root, { 'A.cs': 'class A3 { }' });
  assert.deepEqual(await names(server), ['class A3']);
});
