// Code actions in the language server, and `dotnet format` under --trust.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { environment } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { Terse } from './support/terse.mjs';
import { everything, NO_FEEDS, root, trusting } from './support/trust.mjs';
import { appWith, csproj, folderWith, referencing, slnx } from './support/workspace.mjs';

const BROKEN = 'class A\n{\n    StringBuilder text;\n    int count;\n    int M() => cuont;\n}\n';
const RESOLVING = { textDocument: { codeAction: { resolveSupport: { properties: ['edit'] } } } };

function actionsAt(client, file, needle, context = {}) {
  const { textDocument, position } = client.place(file, needle);
  const range = { start: position, end: position };
  return client.request('textDocument/codeAction', { textDocument, range, context: { diagnostics: [], ...context } });
}

function applied(text, edits) {
  const offset = ({ line, character }) => text.split(/(?<=\n)/, line).join('').length + character;
  const replace = (result, { range, newText }) =>
    result.slice(0, offset(range.start)) + newText + result.slice(offset(range.end));
  return edits.reduceRight(replace, text);
}

test('the language server offers a fix with its edit and its diagnostic, for unsaved text', async (t) => {
  const client = new Terse(t, appWith({ 'A.cs': 'class A { }' }));
  assert.equal((await client.ready).capabilities.documentFormattingProvider, undefined);
  client.open('A.cs', BROKEN);
  const { items } = await client.request('textDocument/diagnostic', { textDocument: { uri: client.uri('A.cs') } });
  const [fix, ...others] = await actionsAt(client, 'A.cs', 'cuo|nt', { diagnostics: items });
  assert.deepEqual([fix.title, fix.kind, fix.isPreferred, others], ['change cuont to count', 'quickfix', true, []]);
  assert.deepEqual(
    fix.diagnostics.map(({ code }) => code),
    ['CS0103'],
  );
  assert.equal(applied(BROKEN, fix.edit.changes[client.uri('A.cs')]), BROKEN.replace('cuont', 'count'));
  assert.deepEqual(await actionsAt(client, 'A.cs', 'cuo|nt', { only: ['refactor'] }), []);
});

test('fixing a whole file is asked for by its kind, or resolved once it is chosen', async (t) => {
  const client = new Terse(t, appWith({ 'A.cs': BROKEN }), { capabilities: RESOLVING });
  const [offer] = await actionsAt(client, 'A.cs', '|class');
  assert.deepEqual([offer.kind, offer.edit], ['source.fixAll', undefined]);
  const { edit } = await client.request('codeAction/resolve', offer);
  assert.equal(applied(BROKEN, edit.changes[client.uri('A.cs')]), `using System.Text;\n\n${BROKEN}`);

  const terse = new Terse(t, client.root);
  assert.deepEqual(await actionsAt(terse, 'A.cs', '|class'), []);
  assert.deepEqual((await actionsAt(terse, 'A.cs', '|class', { only: ['source'] }))[0].edit, edit);
});

test('the language server renames a type parameter', async (t) => {
  const text = 'class Box<T> { T item; }';
  const client = new Terse(t, appWith({ 'A.cs': text }));
  assert.equal((await client.at('textDocument/prepareRename', 'A.cs', '|T item')).start.character, 15);
  const { changes } = await client.at('textDocument/rename', 'A.cs', '|T item', { newName: 'TItem' });
  assert.equal(applied(text, changes[client.uri('A.cs')]), 'class Box<TItem> { TItem item; }');
});

describe('dotnet format', needs('a .NET SDK in DOTNET_ROOT', root && existsSync(join(root, 'sdk'))), () => {
  const SETTINGS = 'root = true\n[*.cs]\nindent_style = tab\nend_of_line = crlf\n';
  const UNTIDY = 'class  B {\r\nint  n ; }\r\n';
  const TIDY = 'class B\r\n{\r\n\tint n;\r\n}\r\n';

  test('formats and fixes the staged text of the named files, and writes only on commit', async (t) => {
    const folder = folderWith({
      ...NO_FEEDS,
      '.editorconfig': SETTINGS,
      'All.slnx': slnx('Lib/Lib.csproj', 'App/App.csproj'),
      'Lib/Lib.csproj': csproj(),
      'Lib/Lib.cs': 'namespace L;\npublic  class Lib { public static int[] All = [1]; }',
      'App/App.csproj': referencing('Lib'),
      'App/A.cs': 'using System.Linq;\r\nusing L;\r\nclass A { public static bool M() => Lib.All.Count() > 0; }\r\n',
      'App/B (1) é.cs': UNTIDY,
    });
    const [before, read] = [everything(folder), (file) => readFileSync(join(folder, file), 'utf8')];
    const server = await open(t, folder, trusting(['--toolsets', 'all']));
    await server.call('transaction_start');
    await server.call('rename_symbol', { symbol: 'Lib.All', newName: 'Every' });
    assert.match(
      await server.text('format_code', { path: 'App/B (1) é.cs' }),
      /^staged : dotnet format\n.*é\.cs\nsnap/,
    );
    assert.match(await server.text('format_code', { project: 'App', ids: ['CA1829'] }), /modified App\/A\.cs\nsnap/);
    assert.equal(read('App/B (1) é.cs'), UNTIDY);
    await server.call('transaction_commit');
    assert.equal(read('App/B (1) é.cs'), TIDY);
    assert.match(read('App/A.cs'), /Lib\.Every\.Length > 0/);
    assert.match(read('Lib/Lib.cs'), /public {2}class/);
    assert.deepEqual(everything(folder), before);
  });

  test('formats unsaved text for the language server', async (t) => {
    const folder = appWith({ ...NO_FEEDS, '.editorconfig': SETTINGS, 'B.cs': 'class B { }' });
    const { flags, env } = trusting();
    const client = new Terse(t, folder, { flags, env: environment(env), capabilities: RESOLVING });
    client.open('B.cs', UNTIDY);
    const textDocument = { uri: client.uri('B.cs') };
    assert.equal(applied(UNTIDY, await client.request('textDocument/formatting', { textDocument, options: {} })), TIDY);
    const [offer] = await actionsAt(client, 'B.cs', '|class', { only: ['source.dotnetFormat'] });
    const { edit } = await client.request('codeAction/resolve', offer);
    assert.equal(applied(UNTIDY, edit.changes[textDocument.uri]), TIDY);
  });
});
