// The language server's life, and which text it answers from. `lsp-tour` has each request.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run } from './support/binary.mjs';
import { Terse } from './support/terse.mjs';
import { appWith, csproj, folderWith, manyTypes, write } from './support/workspace.mjs';

const STOCK = 'public class Stock { public int Count() => 1; }\n';
const SHOP = 'public class Shop { public int Total(Stock stock) => stock.Count(); }\n';
const shop = () => appWith({ 'Stock.cs': STOCK, 'Shop.cs': SHOP });
const definition = async (client) => (await client.at('textDocument/definition', 'Shop.cs', '|Stock stock'))?.[0];
const pushed = (client, file) =>
  client.take((it) => it.method === 'textDocument/publishDiagnostics' && it.params.uri === client.uri(file));

test('a request sent right behind initialize waits for the load', async (t) => {
  const client = new Terse(t, appWith({ ...manyTypes(3000), 'Stock.cs': STOCK, 'Shop.cs': SHOP }));
  assert.match((await definition(client)).uri, /Stock\.cs$/);
});

test('unsaved text lies over the disk until it is closed, even for a file that is not there', async (t) => {
  const client = new Terse(t, shop());
  client.open('Stock.cs', '');
  client.open('New/Moved.cs', STOCK);
  assert.match((await definition(client)).uri, /Moved\.cs$/);
  for (const file of ['Stock.cs', 'New/Moved.cs']) {
    client.send({ method: 'textDocument/didClose', params: { textDocument: { uri: client.uri(file) } } });
  }
  assert.match((await definition(client)).uri, /Stock\.cs$/);
  assert.equal(readFileSync(join(client.root, 'Stock.cs'), 'utf8'), STOCK);
});

test('completion follows each key, and what changes elsewhere between two keys', async (t) => {
  const client = new Terse(t, shop());
  const complete = async (needle) =>
    (await client.at('textDocument/completion', 'Shop.cs', needle)).items.map((it) => it.label);
  client.open('Shop.cs');
  await definition(client);
  client.replace('Shop.cs', 'stock.Count()', '"".Trim().Le');
  assert.deepEqual(await complete('.Le|'), ['Length']);
  write(client.root, { 'Stock.cs': STOCK.replace('Count', 'Cost') });
  client.replace('Shop.cs', '"".Trim().Le', 'stock.Co');
  assert.deepEqual(await complete('.Co|'), ['Cost']);
});

test('an open file that is saved follows the disk, and a rename does not edit the stale copy', async (t) => {
  const client = new Terse(t, shop());
  client.open('Stock.cs');
  await definition(client);
  write(client.root, { 'Stock.cs': `\n\n${STOCK}` });
  assert.equal((await definition(client)).range.start.line, 2);
  const { error } = await client.reply('textDocument/rename', {
    ...client.place('Shop.cs', '|Count'),
    newName: 'Size',
  });
  assert.match(error.message, /^Stock\.cs has changed on disk/);
});

test('an error that a change on disk causes in an open file is pushed, and cleared when the file is closed', async (t) => {
  const client = new Terse(t, shop());
  client.open('Shop.cs');
  assert.deepEqual((await pushed(client, 'Shop.cs')).params.diagnostics, []);
  write(client.root, { 'Stock.cs': STOCK.replace('Count', 'Counts') });
  assert.match((await pushed(client, 'Shop.cs')).params.diagnostics[0].message, /\nfix: .*Counts/);
  client.send({ method: 'textDocument/didClose', params: { textDocument: { uri: client.uri('Shop.cs') } } });
  assert.deepEqual((await pushed(client, 'Shop.cs')).params.diagnostics, []);
});

test('places are given through the link by which the client opened the folder', async (t) => {
  const link = join(folderWith(), 'link');
  symlinkSync(shop(), link);
  const client = new Terse(t, link);
  assert.equal((await definition(client)).uri, client.uri('Stock.cs'));
});

test('a rename that moves a file is given only to a client that can move files', async (t) => {
  const files = { 'Tile.razor': '<p>tile</p>', 'Wall.razor': '<Tile />' };
  const root = appWith(files, csproj({ sdk: 'Microsoft.NET.Sdk.Razor' }));
  const rename = (client) =>
    client.reply('textDocument/rename', { ...client.place('Wall.razor', '|Tile'), newName: 'Brick' });
  assert.match((await rename(new Terse(t, root))).error.message, /Tile\.razor has to be renamed too/);
  const capabilities = { workspace: { workspaceEdit: { resourceOperations: ['rename'] } } };
  const { result } = await rename(new Terse(t, root, { capabilities }));
  assert.match(result.documentChanges.at(-1).newUri, /Brick\.razor$/);
});

test('a mistake gets an error that names it, and the server goes on', async (t) => {
  const client = new Terse(t, shop());
  const error = async (method, params) => (await client.reply(method, params)).error;
  const inFile = (uri) => error('textDocument/hover', { textDocument: { uri }, position: { line: 0, character: 0 } });
  client.send({ method: 'textDocument/didChange', params: 7 });
  client.send({ id: null });
  assert.equal((await error('textDocument/codeLens', {})).code, -32601);
  assert.equal((await error('textDocument/hover', {})).code, -32602);
  assert.match((await inFile('untitled:1')).message, /not the URI of a file/);
  assert.match((await inFile(client.uri('Lost.cs'))).message, /^Lost\.cs is not a source file/);
  const clash = await error('textDocument/rename', { ...client.place('Shop.cs', '|Stock'), newName: 'Shop' });
  assert.match(clash.message, /Shop/);
  const beyond = { textDocument: { uri: client.uri('Shop.cs') }, position: { line: 99, character: 99 } };
  assert.equal(await client.request('textDocument/definition', beyond), null);
  assert.ok(await definition(client));
  assert.equal(await client.exit(), 1);
});

test('with nothing to load it says so, and takes up a project that appears', async (t) => {
  const client = new Terse(t, folderWith());
  assert.match((await client.take((it) => it.method === 'window/showMessage')).params.message, /no solution is open/);
  assert.match((await client.reply('workspace/symbol', { query: 'Shop' })).error.message, /no solution is open/);
  write(client.root, { 'App.csproj': csproj(), 'Stock.cs': STOCK, 'Shop.cs': SHOP });
  assert.ok(await definition(client));
});

test('input that is not the protocol ends the server with a message', () => {
  for (const input of ['{"id":1}\n', 'Content-Length: 99999999999999\r\n\r\n{}']) {
    const { status, stderr } = run(['lsp', '--stdio'], { input });
    assert.equal(status, 1);
    assert.match(stderr, /^the client does not speak LSP/);
  }
});
