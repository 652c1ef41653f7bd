import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import iconv from 'iconv-lite';
import { open, typesIn } from './support/client.mjs';
import { appWith, csproj, folderWith, lines, sln, slnx } from './support/workspace.mjs';

const WESTERN = { name: 'Größe', prose: 'Die Größe des Gebäudes für die Straße, übermäßig schön' };
const CHINESE = { name: '订单', prose: '这是一个用于处理客户订单的服务类，负责计算价格并保存到数据库中' };
// The second byte of 表 in Shift-JIS is a backslash.
const JAPANESE = { name: '注文表', prose: 'これはお客様の注文を処理するためのクラスです。価格を計算して表示します' };

/** Saves a solution, its project and a source file alike, and checks each tool that reads them. */
async function assertReadable(t, { name, prose }, save) {
  const folder = `my ${name}`;
  const source = lines(
    'namespace N;',
    `/// ${prose}`,
    `class ${name}`,
    '{',
    '    void M()',
    '    {',
    `        Say("${name}");`,
    '        Stop();',
    '    }',
    '}',
  );
  const properties = `<EnableDefaultCompileItems>false</EnableDefaultCompileItems><Description>${prose}</Description>`;
  const root = folderWith({
    'A b.sln': save(`${sln(`${folder}\\App.csproj`)}# ${prose}\n`),
    'A b.slnx': save(`<!-- ${prose} -->\n${slnx(`${folder}/App.csproj`)}`),
    [`${folder}/App.csproj`]: save(csproj({ properties, items: `<Compile Include="${name}.cs" />` })),
    [`${folder}/${name}.cs`]: save(source),
  });
  const path = `${folder}/${name}.cs`;
  assert.deepEqual(await typesIn(t, join(root, 'A b.slnx')), [`${path} L3-10 N: class ${name}`]);
  const server = await open(t, join(root, 'A b.sln'));
  assert.deepEqual(await server.call('list_classes_in_folder', { folderPath: folder }), [
    `${path} L3-10 N: class ${name}`,
  ]);
  assert.equal(
    await server.text('get_class_documentation', { typeDeclaration: `class ${name}` }),
    lines(`path : ${path} L3-10`, 'desc :', prose, 'namespace : N', `signature : class ${name}`, 'body :', 'void M()'),
  );
  assert.equal(
    await server.text('get_method', { typeDeclaration: `class ${name}`, methodDeclaration: 'M()' }),
    lines(
      `path : ${path} L5-9`,
      'namespace : N',
      `class : ${name}`,
      'signature : void M()',
      'body :',
      `Say("${name}");`,
      'Stop();',
    ),
  );
  assert.deepEqual(await server.call('search_regex', { path: '.', pattern: `"${name}"` }), [
    `${path} L7: Say("${name}");`,
  ]);
}

for (const [encoding, addBOM, text] of [
  ['utf-8', false, JAPANESE],
  ['utf-8', true, WESTERN],
  ['utf-16le', true, CHINESE],
  ['utf-16be', true, CHINESE],
  ['utf-16le', false, WESTERN],
  ['utf-16be', false, WESTERN],
  ['windows-1252', false, WESTERN],
  ['gbk', false, CHINESE],
  ['shift_jis', false, JAPANESE],
]) {
  test(`${encoding} ${addBOM ? 'with' : 'without'} a byte order mark`, (t) =>
    assertReadable(t, text, (content) => iconv.encode(content, encoding, { addBOM })));
}

for (const [name, end] of Object.entries({ CRLF: '\r\n', 'lone CR': '\r' })) {
  test(`${name} line ends`, (t) => assertReadable(t, WESTERN, (content) => content.replaceAll('\n', end)));
}

test('--encoding names the code page of files that are not Unicode', async (t) => {
  const root = appWith({ 'A.cs': iconv.encode('class Я { }', 'windows-1251'), 'B.cs': 'class Ü { }' });
  const under = (encoding) => typesIn(t, root, { flags: ['--encoding', encoding] });
  assert.deepEqual(await under('windows-1251'), ['A.cs L1-1: class Я', 'B.cs L1-1: class Ü']);
  assert.deepEqual(await under('windows-1252'), ['A.cs L1-1: class ß', 'B.cs L1-1: class Ü']);
});
