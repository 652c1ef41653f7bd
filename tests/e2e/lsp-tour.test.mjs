// Two very different clients each drive every request. A wide letter stands before each name, so that a column in the
// wrong unit reads back as the wrong text.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { checkout } from './support/binary.mjs';
import { assertSameItems, open } from './support/client.mjs';
import { Neovim } from './support/neovim.mjs';
import { needs } from './support/outside.mjs';
import { Terse } from './support/terse.mjs';
import { csproj, folderWith, slnx } from './support/workspace.mjs';

const asWindowsSavesIt = (...rows) => `\uFEFF${rows.map((row) => `/*😀é*/ ${row}\r\n`).join('')}`;
const FILES = {
  'a é/All.slnx': slnx('App/App.csproj', 'Sums/Sums.fsproj'),
  'a é/App/App.csproj': csproj({ sdk: 'Microsoft.NET.Sdk.Razor' }),
  'a é/App/Shapes.cs': asWindowsSavesIt(
    'public interface IShape { int Area(int scale); }',
    'public class Square : IShape {',
    '/** <summary>Its *size*.</summary> */ public int Area(int scale) => Side() * scale;',
    'int Side() => 2; }',
  ),
  'a é/App/Report.cs': asWindowsSavesIt(
    'public class Report { public int Sum(Square first) => first.Area(1);',
    'public int Twice(IShape shape) => shape.Area(2); }',
  ),
  'a é/App/Tile.razor': '<p>😀é @square.Area(3)</p>\r\n@code { Square square = new(); }\r\n',
  'a é/Sums/Sums.fsproj': csproj({ items: '<Compile Include="Sums.fs" />' }),
  'a é/Sums/Sums.fs': 'module Sums\r\nlet triple x = x * 3\r\nlet nine = (*😀é*) triple 3\r\n',
};
const [SHAPES, REPORT, TILE, SUMS] = ['App/Shapes.cs', 'App/Report.cs', 'App/Tile.razor', 'Sums/Sums.fs'];

async function tour(t, client) {
  const show = async (uri, range) => `${basename(uri)}:${range.start.line + 1}:${await client.textAt(uri, range)}`;
  const shown = async (items) => {
    const texts = [];
    for (const item of items) {
      const { uri, range, selectionRange } = item.location ?? item;
      texts.push(await show(uri, selectionRange ?? range));
    }
    return texts;
  };
  const ask = (method, ...rest) => client.at(`textDocument/${method}`, ...rest);
  const places = async (...question) => shown(await ask(...question));
  for (const file of [SHAPES, REPORT]) await client.open(file);

  assert.deepEqual(await places('definition', REPORT, 'first.|Area'), ['Shapes.cs:3:Area']);
  assert.deepEqual(await places('definition', REPORT, 'first|.Area'), ['Report.cs:1:first']);
  assert.deepEqual(await places('definition', TILE, 'square.|Area'), ['Shapes.cs:3:Area']);
  assert.deepEqual(await places('definition', SUMS, '|triple 3'), ['Sums.fs:2:triple']);
  assert.deepEqual(await places('typeDefinition', REPORT, '|shape.Area'), ['Shapes.cs:1:IShape']);
  assert.deepEqual(await places('implementation', SHAPES, 'int |Area(int scale);'), ['Shapes.cs:3:Area']);

  const uses = await places('references', SHAPES, 'public int |Area', { context: { includeDeclaration: false } });
  assertSameItems(uses, ['Report.cs:1:Area', 'Report.cs:2:Area', 'Tile.razor:1:Area']);
  const mcp = await (await open(t, client.root)).call('find_references', { symbol: 'Square.Area' });
  const byFile = [...mcp.join('\n').matchAll(/^App\/(\S+)((?:\n +L.*)+)/gm)];
  assertSameItems(
    byFile.flatMap(([, file, rows]) => [...rows.matchAll(/^ +L(\d+)/gm)].map(([, line]) => `${file}:${line}:Area`)),
    uses,
  );
  assert.deepEqual(await places('references', SUMS, 'let |triple', { context: { includeDeclaration: true } }), [
    'Sums.fs:2:triple',
    'Sums.fs:3:triple',
  ]);

  const hover = await ask('hover', REPORT, 'first.|Area');
  assert.match(hover.contents.value, /int (Square\.)?Area\(int scale\)/);
  assert.ok(hover.contents.value.endsWith(hover.contents.kind === 'markdown' ? 'Its \\*size\\*.' : 'Its *size*.'));
  assert.equal(await client.textAt(client.uri(REPORT), hover.range), 'Area');

  const symbols = await client.request('textDocument/documentSymbol', { textDocument: { uri: client.uri(SHAPES) } });
  const flat = (items) => items.flatMap((it) => [{ uri: client.uri(SHAPES), ...it }, ...flat(it.children ?? [])]);
  assert.deepEqual(
    await shown(flat(symbols)),
    ['1:IShape', '1:Area', '2:Square', '3:Area', '4:Side'].map((it) => `Shapes.cs:${it}`),
  );
  assert.equal((await shown(await client.request('workspace/symbol', { query: 'Twi' })))[0], 'Report.cs:2:Twice');

  const [area] = await ask('prepareCallHierarchy', REPORT, 'first.|Area');
  const callers = await client.request('callHierarchy/incomingCalls', { item: area });
  const sum = callers.find((call) => call.from.name === 'Sum');
  assert.equal(await show(sum.from.uri, sum.fromRanges[0]), 'Report.cs:1:Area');
  const callees = await client.request('callHierarchy/outgoingCalls', { item: area });
  assert.deepEqual(await shown(callees.map((call) => call.to)), ['Shapes.cs:4:Side']);

  const [square] = await ask('prepareTypeHierarchy', REPORT, '|Square');
  const bases = await client.request('typeHierarchy/supertypes', { item: square });
  assert.deepEqual(await shown(bases), ['Shapes.cs:1:IShape']);
  assert.deepEqual(await shown(await client.request('typeHierarchy/subtypes', { item: bases[0] })), [
    'Shapes.cs:2:Square',
  ]);

  assert.equal(await client.textAt(client.uri(REPORT), await ask('prepareRename', REPORT, 'first.A|rea')), 'Area');
  const { changes } = await ask('rename', REPORT, 'first.|Area', { newName: 'Extent' });
  const edits = Object.entries(changes).flatMap(([uri, edits]) => edits.map((edit) => ({ uri, ...edit })));
  assertSameItems(await shown(edits), [...uses, 'Shapes.cs:1:Area', 'Shapes.cs:3:Area']);
  assert.ok(edits.every((edit) => edit.newText === 'Extent'));

  const help = await ask('signatureHelp', REPORT, 'first.Area(|1)');
  assert.deepEqual([help.signatures[0].parameters, help.activeParameter], [[{ label: 'int scale' }], 0]);

  assert.deepEqual(await client.diagnosticsAfter(REPORT, 'first.Area(1)', 'first.Ar(1)'), ['CS1061 Ar']);
  const pulled = await client.request('textDocument/diagnostic', { textDocument: { uri: client.uri(REPORT) } });
  assert.deepEqual(
    pulled.items.map((it) => it.code),
    ['CS1061'],
  );
  await client.replace(SHAPES, 'int Side()', 'public int Arc; int Side()');
  const { items } = await ask('completion', REPORT, 'first.Ar|(1)');
  assert.deepEqual(
    items.map((it) => it.label),
    ['Arc', 'Area'],
  );
  assert.equal(await client.end(), 0);
}

const neovim = process.env.NEOVIM ?? join(checkout, 'target/tools/neovim/bin/nvim');
const needsNeovim = needs('Neovim, which `cargo xtask test e2e` installs', existsSync(neovim));
const workspace = () => join(folderWith(FILES), 'a é');

for (const encoding of ['utf-16', 'utf-8']) {
  test(`a terse client drives every request, in ${encoding}`, (t) => tour(t, new Terse(t, workspace(), { encoding })));
  test(`Neovim drives every request, in ${encoding}`, needsNeovim, (t) =>
    tour(t, new Neovim(t, workspace(), { encoding, program: neovim })),
  );
}
