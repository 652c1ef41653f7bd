import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open } from './support/client.mjs';
import { initialize, initialized, listTypes, Wire } from './support/wire.mjs';
import { appWith, csproj, folderWith, manyTypes, slnx } from './support/workspace.mjs';

const small = appWith({ 'A.cs': 'class A { }' });
const large = appWith(manyTypes(20_000, 'int A { get; } void M(int a) { }'));
const A = 'A.cs L1-1: class A';
const ENDED_WELL = { status: 0, signal: null };

const withHandshake = (revision) => [revision, { supportedProtocolVersions: [revision] }];
for (const [revision, options] of [
  ...['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'].map(withHandshake),
  ['2026-07-28', { versionNegotiation: { mode: { pin: '2026-07-28' } } }],
]) {
  test(`revision ${revision} lists tools, answers and reports errors`, async (t) => {
    const server = await open(t, small, { options });
    assert.equal(server.client.getNegotiatedProtocolVersion(), revision);
    assert.match(server.client.getInstructions(), /typeDeclaration/);
    assert.ok((await server.client.listTools()).tools.some((tool) => tool.name === 'get_method'));
    assert.deepEqual(await server.types(), [A]);
    await server.error('invalid_args', 'get_method');
  });
}

test('under 2026-07-28 the very first message may be a call', async (t) => {
  const wire = new Wire(t, small);
  wire.send(
    listTypes(1, {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientInfo': { name: 'wire', version: '1' },
      'io.modelcontextprotocol/clientCapabilities': {},
    }),
  );
  assert.equal((await wire.reply(1)).result.content[0].text, A);
});

test('an unknown revision is answered with one that the server has', async (t) => {
  const wire = new Wire(t, small);
  wire.send(initialize('1999-01-01'));
  assert.match((await wire.reply('hello')).result.protocolVersion, /^202\d-\d\d-\d\d$/);
});

test('the handshake comes before the index; an early call waits for it, with progress', async (t) => {
  const wire = new Wire(t, large);
  wire.send(initialize(), initialized, listTypes(1, { progressToken: 'early' }), { id: 2, method: 'tools/list' });
  assert.match((await wire.reply(1)).result.content[1].text, /showing 1 of 20000 types/);
  assert.deepEqual(
    wire.received.filter((message) => message.id).map((message) => message.id),
    ['hello', 2, 1],
  );
  const progress = wire.received
    .filter(({ method }) => method === 'notifications/progress')
    .map(({ params }) => params);
  assert.ok(progress.length > 0, 'no progress was reported');
  for (const [index, step] of progress.entries()) {
    assert.equal(step.progressToken, 'early');
    assert.ok(index === 0 || step.progress > progress[index - 1].progress, 'progress must increase');
  }
});

test('no progress is sent to a call that did not ask for it', async (t) => {
  const wire = new Wire(t, large);
  wire.send(initialize(), initialized, listTypes(1));
  await wire.reply(1);
  assert.deepEqual(
    wire.received.map((message) => message.id),
    ['hello', 1],
  );
});

test('concurrent calls each get their own answer', async (t) => {
  const server = await open(t, appWith(manyTypes(40)));
  const types = await server.types();
  const answers = await Promise.all(
    types.map((typeDeclaration) => server.text('find_inheritance', { typeDeclaration })),
  );
  assert.deepEqual(answers, types);
});

for (const [what, bytes] of Object.entries({
  'text that is not JSON': 'hello',
  'cut-off JSON': '{"jsonrpc":"2.0","id":7,"method":',
  'an empty line': '',
  'bytes that are not UTF-8': Buffer.from([0xff, 0xfe, 0x80]),
  'JSON that is no message': '{"a":1}\n42\nnull\n[]',
  'parameters of the wrong type': '{"jsonrpc":"2.0","id":7,"method":"tools/call","params":5}',
  'a reply to nothing': '{"jsonrpc":"2.0","id":7,"result":{}}',
  'an unknown notification': '{"jsonrpc":"2.0","method":"notifications/unheard"}',
  'very deep JSON': '['.repeat(100_000),
})) {
  for (const moment of ['before', 'after']) {
    test(`${what} ${moment} the handshake does not end the server`, async (t) => {
      const wire = new Wire(t, small);
      if (moment === 'after') await wire.handshake();
      wire.write(bytes);
      wire.write('\n');
      if (moment === 'before') await wire.handshake();
      wire.send(listTypes(1));
      assert.equal((await wire.reply(1)).result.content[0].text, A);
    });
  }
}

test('an unknown method gets the JSON-RPC error for it', async (t) => {
  const wire = new Wire(t, small);
  await wire.handshake();
  wire.send({ id: 1, method: 'no/such' });
  assert.equal((await wire.reply(1)).error.code, -32601);
});

test('closing stdin ends the process: before the handshake, while loading and when idle', async (t) => {
  assert.deepEqual(await new Wire(t, small).closeStdin(), ENDED_WELL);
  const loading = new Wire(t, large);
  await loading.handshake();
  loading.send(listTypes(1));
  assert.deepEqual(await loading.closeStdin(), ENDED_WELL);
  const idle = new Wire(t, small);
  await idle.handshake();
  idle.send(listTypes(1));
  await idle.reply(1);
  assert.deepEqual(await idle.closeStdin(), ENDED_WELL);
});

test('a project that fails is logged on stderr, and the others load', async (t) => {
  const root = folderWith({
    'All.slnx': slnx('Bad/Bad.csproj', 'Good/Good.csproj'),
    'Bad/Bad.csproj': '<Project',
    'Good/Good.csproj': csproj({ rest: '<Import Project="absent.props" />' }),
    'Good/A.cs': 'class A { }',
  });
  const wire = new Wire(t, root);
  await wire.handshake();
  wire.send(listTypes(1));
  assert.equal((await wire.reply(1)).result.content[0].text, `Good/${A}`);
  await wire.closeStdin();
  assert.match(wire.stderr, /^\[WorkspaceFailed\] Failure: .*Bad\.csproj/m);
  assert.match(wire.stderr, /^warning: .*absent\.props.* \(remedy: .+\)$/m);
  assert.doesNotMatch(wire.stderr, /WorkspaceFailed.*absent\.props/);
});

test('a call that outlasts --timeout is an error, and the server carries on', async (t) => {
  // Each line stays under the step limit, but together they take far longer than the timeout.
  const root = appWith({ 'A.cs': 'class A { }', 'slow.txt': `${'a'.repeat(20)}!\n`.repeat(50_000) });
  const server = await open(t, root, { flags: ['--timeout', '2'] });
  await server.error('timeout', 'search_regex', { path: 'slow.txt', pattern: '^(a|aa)+\\1(?!!)$', fileFilters: ['*'] });
  assert.deepEqual(await server.types(), [A]);
});
