import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { bodyOf, NO_MATCH, open } from './support/client.mjs';
import { appWith, lines } from './support/workspace.mjs';

const LONG = `<summary>${'x'.repeat(2481)}</summary>`;
const server = await open(
  { after },
  appWith({
    'Box.cs': lines(
      'namespace Store.Parts;',
      '/// <summary>',
      '/// Holds one <typeparamref name="T"/>.',
      '/// </summary>',
      '[Marker]',
      'public class Box<T> : IBox,',
      '    IOther where T : class',
      '{',
      '    public void Clear() { }',
      '}',
    ),
    'Members.cs': lines(
      'public partial class Members',
      '{',
      '    public class Nested { public int Hidden; }',
      '    public event System.Action Changed;',
      '    [Marker] public void Run(ref int a, out int b, in int c, params int[] rest) { b = 0; }',
      '    public Members(int count) { }',
      '}',
    ),
    'Members2.cs': 'public partial class Members { public int Size { get; set; } private int _count; }',
    'Colour.cs': 'public enum Colour { Red, Green }',
    'Long.cs': `/// ${LONG}\nclass Long { }`,
    'Twins.cs': 'namespace One { class Twin { } }\nnamespace Two { class Twin { } }',
    'Extensions.cs': 'static class Texts { extension(string text) { public int Words() => 1; } }',
  }),
);
const describe = (typeDeclaration, args) => server.text('get_class_documentation', { typeDeclaration, ...args });
const SIGNATURE = 'public class Box<T> : IBox, IOther where T : class';
const BRIEF = `Box.cs L5-10 Store.Parts: ${SIGNATURE}`;
const BOX = lines(
  'path : Box.cs L5-10',
  'desc :',
  '<summary>',
  'Holds one <typeparamref name="T"/>.',
  '</summary>',
  'namespace : Store.Parts',
  `signature : ${SIGNATURE}`,
  'body :',
  'public void Clear()',
);

for (const [form, declaration] of Object.entries({
  'the signature': SIGNATURE,
  'the signature with other whitespace': ' public  class Box< T >:IBox ,IOther\n where T:class ',
  'the first source line': 'public class Box<T> : IBox,',
  'a whole brief line': BRIEF,
  'its bare name': 'Box',
  'constraints before the base list': 'public class Box<T> where T : class : IBox, IOther',
})) {
  test(`a type is selected by ${form}`, async () => assert.equal(await describe(declaration), BOX));
}

for (const declaration of ['Boxx', 'class Box<T>']) {
  test(`"${declaration}" is a miss with candidates, in one block`, async () => {
    const answer = await describe(declaration);
    assert.deepEqual(answer.split('\n').slice(0, 3), [NO_MATCH, 'candidates :', BRIEF]);
  });
}

test('a miss with nothing similar has no candidates', async () => {
  assert.equal(await describe('Zzzzqqqq'), NO_MATCH);
});

test('namespaceName must be the full namespace', async () => {
  assert.equal(await describe(SIGNATURE, { namespaceName: 'Store.Parts' }), BOX);
  assert.equal((await describe(SIGNATURE, { namespaceName: 'Store' })).split('\n')[0], NO_MATCH);
});

test('several matches are sections of one block, without empty desc or body', async () => {
  const section = (line, name) =>
    lines(`path : Twins.cs L${line}-${line}`, `namespace : ${name}`, 'signature : class Twin');
  assert.equal(await describe('class Twin'), lines(section(1, 'One'), '---', section(2, 'Two')));
  assert.equal(await describe('class Twin', { namespaceName: 'Two' }), section(2, 'Two'));
});

test('body has one line a member, from all parts, grouped by kind', async () => {
  const members = bodyOf(await describe('public partial class Members')).split('\n');
  const expected = [
    /^private int _count;?$/,
    /^public int Size\b/,
    /^public Members\(int count\)$/,
    /^public void Run\(ref int a, out int b, in int c, params int\[\] rest\)$/,
    /^public event System\.Action Changed;?$/,
    /^public class Nested$/,
  ];
  assert.equal(members.length, expected.length, members.join('\n'));
  for (const [index, pattern] of expected.entries()) assert.match(members[index], pattern);
});

test('an enum lists its members, and the global namespace reads "global"', async () => {
  const expected = [
    'path : Colour.cs L1-1',
    'namespace : global',
    'signature : public enum Colour',
    'body :',
    'Red',
    'Green',
  ];
  assert.equal(await describe('public enum Colour', { namespaceName: 'global' }), lines(...expected));
});

test('the members of an extension block belong to the class around it', async () => {
  assert.equal(bodyOf(await describe('static class Texts')), 'public int Words()');
});

test('maxXmlChars cuts the documentation: at 2000 by default, never at 0', async () => {
  const desc = async (maxXmlChars) =>
    (await describe('class Long', { maxXmlChars })).match(/desc :\n(.*)\nnamespace/s)[1];
  const cut = (count) =>
    new RegExp(`^${LONG.slice(0, count)}\\s?\\.\\.\\. \\[truncated: showing ${count} of 2500 chars\\]$`);
  assert.match(await desc(undefined), cut(2000));
  assert.match(await desc(20), cut(20));
  assert.equal(await desc(0), LONG);
});
