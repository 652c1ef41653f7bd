import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { assertSameItems, NO_MATCH, open } from './support/client.mjs';
import { isWindows } from './support/emulator.mjs';
import { appWith, lines, write } from './support/workspace.mjs';

const root = appWith({
  'src/A.cs': lines('class A', '{', '\t  int needle, needle2;  ', '}'),
  'src/deep/B.cs': '// Needle\r\n// a needle\r\n',
  'src/notes.md': 'needle in notes',
  'src/bin/C.cs': '// needle',
  'src/obj/D.cs': '// needle',
  'src/.git/E.cs': '// needle',
  'elsewhere/F.cs': '// needle',
  'words.txt': lines('price: 100', 'cost: 200', 'the the end', 'Größe'),
  'many.txt': 'row\n'.repeat(1200),
  'costly.txt': `${'a'.repeat(60)}!`,
});
if (!isWindows) symlinkSync(join(root, 'elsewhere'), join(root, 'src/linked'));
const server = await open({ after }, root, { flags: ['--no-watch'] });
const search = (path, pattern, args) => server.call('search_regex', { path, pattern, ...args });
const IN_A = 'src/A.cs L3: int needle, needle2;';
const IN_B = 'src/deep/B.cs L2: // a needle';

test('a folder gives one trimmed block a line, skipping bin, obj, .git and linked folders', async () => {
  assert.deepEqual(await search('src', 'needle'), [IN_A, IN_B]);
});

test('a file may be named', async () => {
  assert.deepEqual(await search('src\\A.cs', 'needle'), [IN_A]);
});

test('fileFilters choose the files', async () => {
  const inNotes = 'src/notes.md L1: needle in notes';
  assert.deepEqual(await search('src', 'needle', { fileFilters: ['*.md'] }), [inNotes]);
  assertSameItems(await search('src', 'needle', { fileFilters: ['*.md', 'A.*'] }), [inNotes, IN_A]);
});

test('$ matches before a CRLF', async () => {
  assert.deepEqual(await search('src', 'needle$'), [IN_B]);
});

test('no matching line is a miss', async () => {
  assert.deepEqual(await search('src', 'haystack'), [NO_MATCH]);
});

test('the disk is read, not the snapshot', async () => {
  await server.types();
  write(root, { 'late/Late.cs': '// written late' });
  assert.deepEqual(await search('late', 'late'), ['late/Late.cs L1: // written late']);
});

for (const [pattern, line] of [
  ['(?<=price: )\\d+', 'L1: price: 100'],
  ['^(?!price)\\w+: \\d', 'L2: cost: 200'],
  ['\\b(\\w+) \\1\\b', 'L3: the the end'],
  ['\\b(?<word>\\w+) \\k<word>\\b', 'L3: the the end'],
  ["(?'word'the) \\k'word'", 'L3: the the end'],
  ['(?i)\\ACOST.*\\Z', 'L2: cost: 200'],
  ['(?#note)^\\p{Lu}\\w{4}$', 'L4: Größe'],
  ['cost:\\ 200', 'L2: cost: 200'],
]) {
  test(`the .NET pattern ${pattern} works`, async () => {
    assert.deepEqual(await search('words.txt', pattern, { fileFilters: ['*'] }), [`words.txt ${line}`]);
  });
}

test('matches stop at limit, 1000 by default, and the rest are counted', async () => {
  const rows = (limit) => search('many.txt', 'row', { fileFilters: ['*'], limit });
  assert.deepEqual((await rows(undefined)).slice(999), [
    'many.txt L1000: row',
    '... [truncated: showing 1000 of 1200 matches]',
  ]);
  assert.deepEqual(await rows(1), ['many.txt L1: row', '... [truncated: showing 1 of 1200 matches]']);
  assert.equal((await rows(0)).length, 1200);
});

test('a missing path and a bad pattern are errors', async () => {
  assert.match(await server.error('not_found', 'search_regex', { path: 'absent', pattern: 'a' }), /absent/);
  assert.match(await server.error('invalid_args', 'search_regex', { path: 'src', pattern: '(' }), /pattern/);
});

test('a pattern that is too costly to compile or to run is refused', async () => {
  for (const pattern of ['((\\w{1000}){1000}){1000}', '^(a|aa)+\\1(?=b)']) {
    const args = { path: 'costly.txt', pattern, fileFilters: ['*'] };
    assert.match(await server.error('(too_large|invalid_args)', 'search_regex', args), /pattern/);
  }
});
