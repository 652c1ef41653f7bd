import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { appWith, csproj, write } from '../e2e/support/workspace.mjs';
import { importInstalled } from './support/dist.mjs';

const { InMemoryTransport, McpServer, openDiskWorkspace, openWorkspace, registerTools, SharpscopeError } =
  await importInstalled();

const FILES = { 'App.csproj': csproj(), 'A.cs': 'class A { }' };

async function names(workspace) {
  const { entries } = await workspace.call('list_classes_in_namespace', { limit: 0 });
  return entries.map(({ name }) => name).sort();
}

/** One flat folder, answered a turn later. A file that is an error is thrown. */
const providerOf = (files) => ({
  async read(path) {
    const content = await tick(files[path.slice(1)]);
    if (content instanceof Error) throw content;
    return content;
  },
  list: (path) => tick(path === '/' ? Object.keys(files).map((name) => ({ name, kind: 'file' })) : undefined),
});

const failsWith = (code) => (error) => {
  assert.ok(error instanceof SharpscopeError, error);
  assert.equal(error.message, `${code}: ${error.cause}\nnext: ${error.next}`);
  assert.equal(error.code, code);
  return true;
};

test('a map holds text or bytes, as an object or a Map', async () => {
  const files = { ...FILES, 'sub/B.cs': Buffer.from('\ufeffclass Größe { }', 'utf16le') };
  assert.deepEqual(await names(await openWorkspace({ files })), ['A', 'Größe']);
  assert.deepEqual(await names(await openWorkspace({ files: new Map(Object.entries(files)) })), ['A', 'Größe']);
});

test('a tool answers with text or with a typed result', async () => {
  const workspace = await openWorkspace({ files: FILES });
  const args = { path: '.', pattern: 'class' };
  assert.deepEqual(await workspace.callText('search_regex', args), ['A.cs L1: class A { }']);
  assert.deepEqual(await workspace.call('search_regex', args), {
    matches: [{ path: 'A.cs', line: 1, text: 'class A { }' }],
    total: 1,
    notSearched: [],
  });
});

test('an async provider is read with progress, and again after invalidate', async () => {
  const [files, phases] = [{ ...FILES }, []];
  const workspace = await openWorkspace({ provider: providerOf(files), onProgress: ({ phase }) => phases.push(phase) });
  assert.equal(phases.at(-1), 'sources');
  Object.assign(files, { 'A.cs': 'class Changed { }', 'B.cs': 'class B { }' });
  assert.deepEqual(await names(workspace), ['A']);
  workspace.invalidate('A.cs');
  workspace.invalidate('B.cs');
  assert.deepEqual(await names(workspace), ['B', 'Changed']);
});

test("what a provider throws is that file's problem", async () => {
  const workspace = await openWorkspace({ provider: providerOf({ ...FILES, 'B.cs': new Error('it is locked') }) });
  assert.deepEqual(await names(workspace), ['A']);
  const [problem] = (await workspace.doctor()).problems;
  assert.equal(problem.path, 'B.cs');
  assert.match(problem.reason, /it is locked/);
});

test('a provider that always throws fails the load with its reason', async () => {
  const fail = () => Promise.reject(new Error('it is offline'));
  const opening = openWorkspace({ workspace: '/App.slnx', provider: { read: fail, list: fail } });
  await assert.rejects(opening, { name: 'SharpscopeError', message: /it is offline/ });
});

test('each call sees the changes made before it, and no later ones', async () => {
  const workspace = await openWorkspace({ files: FILES });
  const answers = [names(workspace)];
  workspace.updateFile('A.cs', 'class Changed { }');
  workspace.updateFile('new/B.cs', 'class B { }');
  answers.push(names(workspace));
  workspace.removeFile('new');
  answers.push(names(workspace));
  assert.deepEqual(await Promise.all(answers), [['A'], ['B', 'Changed'], ['Changed']]);
});

test('an updated project file is evaluated again', async () => {
  const workspace = await openWorkspace({ files: { ...FILES, 'B.cs': 'class B { }' } });
  workspace.updateFile('App.csproj', csproj({ items: '<Compile Remove="A.cs" />' }));
  assert.deepEqual(await names(workspace), ['B']);
});

test('changes to a workspace on disk stay in memory', async () => {
  const root = appWith({ 'A.cs': 'class A { }', 'B.cs': 'class B { }' });
  const workspace = await openDiskWorkspace(root);
  workspace.removeFile('A.cs');
  workspace.updateFile('B.cs', 'class Changed { }');
  write(root, { 'C.cs': 'class C { }' });
  workspace.invalidate('C.cs');
  assert.deepEqual(await names(workspace), ['C', 'Changed']);
  assert.deepEqual(await names(await openDiskWorkspace(root)), ['A', 'B', 'C']);
});

test('errors have a code, a cause and a next step, and leave the workspace usable', async () => {
  await assert.rejects(openWorkspace({}), failsWith('invalid_args'));
  await assert.rejects(openWorkspace({ files: FILES, toolsets: ['absent'] }), failsWith('invalid_args'));
  await assert.rejects(openWorkspace({ files: FILES, workspace: 'Absent.sln' }), failsWith('not_found'));
  const workspace = await openWorkspace({ files: FILES });
  assert.throws(() => workspace.updateFile('A.cs', 7), failsWith('invalid_args'));
  await assert.rejects(workspace.call('get_method', {}), failsWith('invalid_args'));
  await assert.rejects(workspace.callText('search_regex', { path: 'absent', pattern: 'a' }), failsWith('not_found'));
  assert.deepEqual(await names(workspace), ['A']);
});

test('close lets earlier calls finish, refuses later ones, and spares other workspaces', async () => {
  const [closed, other] = await Promise.all([openWorkspace({ files: FILES }), openWorkspace({ files: FILES })]);
  const earlier = names(closed);
  closed.close();
  await assert.rejects(names(closed), failsWith('invalid_args'));
  assert.deepEqual(await earlier, ['A']);
  assert.deepEqual(await names(other), ['A']);
  assert.equal(closed.memoryBytes, 0);
});

test("registerTools puts the catalogue, its leniency and its errors on a host's server", async (t) => {
  const workspace = await openWorkspace({ files: FILES });
  const [server, client] = [new McpServer({ name: 'host', version: '1' }), new Client({ name: 'test', version: '1' })];
  registerTools(server, workspace);
  const [near, far] = InMemoryTransport.createLinkedPair();
  t.after(() => client.close());
  await Promise.all([server.connect(far), client.connect(near)]);

  const essentials = (tool) => [tool.name, tool.description, tool.inputSchema, tool.annotations];
  assert.deepEqual((await client.listTools()).tools.map(essentials), workspace.listTools().map(essentials));
  const listed = await client.callTool({ name: 'list_classes_in_namespace', arguments: { kinds: 'all', limit: '5' } });
  assert.deepEqual(listed.content, [{ type: 'text', text: 'A.cs L1-1: class A' }]);
  const failed = await client.callTool({ name: 'get_method', arguments: {} });
  assert.ok(failed.isError);
  assert.match(failed.content[0].text, /^invalid_args: .+\nnext: /);
});

test('a folder with no C# opens with a warning', async () => {
  const { problems } = await (await openWorkspace({ files: { 'notes.txt': 'text' } })).doctor();
  assert.equal(problems.length, 1);
  assert.match(problems[0].reason, /no C# files/);
});

test('a transaction is staged, handed over as bytes, and never committed', async () => {
  const files = { ...FILES, 'B.cs': new Uint8Array([0xef, 0xbb, 0xbf, ...Buffer.from('class B : A { }\r\n')]) };
  const workspace = await openWorkspace({ files, toolsets: ['all'] });
  await assert.rejects(workspace.stagedEdits(), failsWith('invalid_args'));
  await workspace.call('transaction_start', {});
  await workspace.call('rename_symbol', { symbol: 'A', newName: 'Z', renameFile: true });
  await assert.rejects(workspace.call('transaction_commit', {}), failsWith('unavailable'));
  const edits = await workspace.stagedEdits();
  const text = (bytes) => bytes && Buffer.from(bytes).toString();
  assert.deepEqual(
    edits.map(({ path, before, after, movedFrom }) => [path, text(before), text(after), movedFrom]),
    [
      ['/A.cs', 'class A { }', null, null],
      ['/B.cs', '\uFEFFclass B : A { }\r\n', '\uFEFFclass B : Z { }\r\n', null],
      ['/Z.cs', null, 'class Z { }', '/A.cs'],
    ],
  );
  for (const { path, after } of edits) {
    if (after) workspace.updateFile(path, after);
    else workspace.removeFile(path);
  }
  await workspace.call('transaction_rollback', {});
  assert.deepEqual(await names(workspace), ['B', 'Z']);
});

test('a nested type names the types around it', async () => {
  const files = { 'A.cs': 'namespace N; class A<T> { class B { class C { } } }' };
  const { entries } = await (await openWorkspace({ files })).call('list_classes_in_namespace', {});
  assert.deepEqual(Object.fromEntries(entries.map(({ name, outer }) => [name, outer])), {
    A: undefined,
    B: 'A',
    C: 'A.B',
  });
});
