import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertProblem, doctor, run } from './support/binary.mjs';
import { NO_MATCH, open, typesIn } from './support/client.mjs';
import { appWith, csproj, define, folderWith, props, slnx } from './support/workspace.mjs';

const GOOD = { 'Good.cs': 'class Good { }' };
const GOOD_LINE = 'Good.cs L1-1: class Good';
const NOT_INDEXED = /^\.\.\. \[not indexed: /;
const DEEP = 50_000;
const nested = (opening, core, closing, depth = DEEP) => opening.repeat(depth) + core + closing.repeat(depth);

test('a file over 64 MB is named by doctor and counted in lists, trees and misses', async (t) => {
  const root = appWith({ ...GOOD, 'Huge.cs': 'class Huge { }' });
  truncateSync(join(root, 'Huge.cs'), (64 << 20) + 1);
  assertProblem(doctor(root), /^fileSkipped Huge\.cs: .*(large|limit)/m);
  assert.match(run(['doctor', '--workspace', root]).stdout, /Huge\.cs/);
  const server = await open(t, root);
  for (const blocks of [
    await server.types(),
    await server.call('find_inheritance', { typeDeclaration: 'class Good' }),
  ]) {
    assert.deepEqual(blocks.slice(0, -1), [GOOD_LINE]);
    assert.match(blocks.at(-1), NOT_INDEXED);
  }
  const miss = (await server.text('get_class_documentation', { typeDeclaration: 'class Huge' })).split('\n');
  assert.equal(miss[0], NO_MATCH);
  assert.match(miss.at(-1), NOT_INDEXED);
});

test('a binary file and a missing file are named by doctor', () => {
  const binary = Buffer.from(Array.from({ length: 4096 }, (_, index) => (index % 7 < 3 ? 0 : (index * 31) % 256)));
  const report = doctor(appWith({ 'Blob.cs': binary }, csproj({ items: '<Compile Include="Gone.cs" />' })));
  assertProblem(report, /^fileSkipped Blob\.cs: ./m);
  assertProblem(report, /Gone\.cs/);
});

test('an empty file is no problem', () => {
  assert.deepEqual(doctor(appWith({ 'Empty.cs': '' })).problems, []);
});

test('nesting within the limit is indexed in full', async (t) => {
  assert.equal((await typesIn(t, appWith({ 'A.cs': nested('class C {\n', '', '}\n', 100) }))).length, 100);
});

for (const [what, source] of Object.entries({
  types: nested('class C {', '', '}'),
  namespaces: nested('namespace N {', 'class C { }', '}'),
})) {
  test(`${what} nested past the limit are reported, and the other files load`, async (t) => {
    const root = appWith({ ...GOOD, 'Deep.cs': source });
    assertProblem(doctor(root), /Deep\.cs: ./);
    const blocks = await (await open(t, root)).types();
    assert.ok(blocks.includes(GOOD_LINE));
    assert.match(blocks.at(-1), NOT_INDEXED);
  });
}

for (const [what, source] of Object.entries({
  'type arguments': `class C : ${nested('G<', 'int', '>')} { }`,
  tuples: `class C { ${nested('(int, ', 'int', ')', 20_000)} M() { } }`,
  blocks: `class C { void M() ${nested('{', '', '}')} }`,
  parentheses: `class C { int F = ${nested('(', '1', ')')}; }`,
  interpolations: `class C { string F = ${nested('$"{', '1', '}"')}; }`,
  '#if blocks': nested('#if true\n', 'class C { }\n', '#endif\n'),
  '#if conditions': `#if ${nested('(', 'true', ')')}\nclass C { }\n#endif`,
})) {
  test(`deeply nested ${what} do not stop the other files`, async (t) => {
    assert.ok((await typesIn(t, appWith({ ...GOOD, 'Deep.cs': source }))).includes(GOOD_LINE));
  });
}

test('a very long chain of bases does not stop the server', async (t) => {
  const chain = Array.from({ length: 5000 }, (_, index) => `class C${index + 1} : C${index} { }`).join('\n');
  const server = await open(t, appWith({ 'A.cs': `class C0 { }\n${chain}` }));
  const blocks = await server.call('find_inheritance', { typeDeclaration: 'class C0', limit: 1 });
  assert.match(blocks[1], /showing 1 of 5001 /);
});

const importChain = (length) =>
  Object.fromEntries(
    Array.from({ length }, (_, index) => [
      `Bad/${index}.props`,
      index + 1 < length ? props('', `<Import Project="${index + 1}.props" />`) : props(define('REACHED')),
    ]),
  );
const importing = csproj({ rest: '<Import Project="0.props" />' });

test('imports within the limit are followed', () => {
  const report = doctor(folderWith({ 'Bad/Bad.csproj': importing, ...importChain(40) }));
  assert.ok(report.projects[0].defines.includes('REACHED'));
});

const entities = Array.from({ length: 12 }, (_, index) => `<!ENTITY e${index + 1} "${`&e${index};`.repeat(10)}">`).join(
  '',
);
for (const [what, project, files] of [
  ['imports past the limit', importing, importChain(200)],
  ['a property that doubles', csproj({ properties: `<P>xx</P>${'<P>$(P)$(P)</P>'.repeat(64)}` })],
  [
    'items that double',
    csproj({ items: `<Compile Include="a.cs" />${'<Compile Include="@(Compile)" />'.repeat(64)}` }),
  ],
  ['a huge padding', csproj({ properties: "<P>x</P><P>$(P.PadLeft(2000000000, 'x'))</P>" })],
  ['deep XML', csproj({ rest: nested('<Choose><When Condition="true">', '', '</When></Choose>') })],
  ['a deep condition', csproj({ rest: `<PropertyGroup Condition="${nested('(', 'true', ')')}" />` })],
  ['deep property functions', csproj({ properties: `<P>${nested('$([MSBuild]::Add(1, ', '1', '))', 10_000)}</P>` })],
  [
    'XML entities that multiply',
    `<!DOCTYPE Project [<!ENTITY e0 "x">${entities}]>${csproj({ properties: '<P>&e12;</P>' })}`,
  ],
]) {
  test(`a project with ${what} is reported, and the others load`, () => {
    const report = doctor(
      folderWith({
        'All.slnx': slnx('Bad/Bad.csproj', 'Good/Good.csproj'),
        'Bad/Bad.csproj': project,
        'Good/Good.csproj': csproj(),
        'Good/A.cs': '',
        ...files,
      }),
    );
    assertProblem(report, /^(warning|projectFailed) Bad\//m);
    assert.deepEqual(report.projects.find(({ name }) => name === 'Good').files, ['Good/A.cs']);
  });
}
