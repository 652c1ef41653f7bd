import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertSameItems, bodyOf, NO_MATCH, open } from './support/client.mjs';
import { appWith, lines } from './support/workspace.mjs';

const LONG_BODY = `Use("${'y'.repeat(8992)}");`;
const server = await open(
  { after },
  appWith({
    'Calc.cs': lines(
      'namespace Maths;',
      'public partial class Calc : Base, IRun',
      '{',
      '    /// <summary>Adds.</summary>',
      '    [Pure]',
      '    public int Add(int a,',
      '        int b = 2)',
      '    {',
      '        if (a > 0)',
      '        {',
      '            return a + b;',
      '        }',
      '',
      '        return b;',
      '    }',
      '    void IRun.Run() => Add(1);',
      '    public Calc(int seed) { }',
      '}',
    ),
    'CalcMore.cs': 'namespace Maths;\npartial class Calc { static T Pick<T>(T one) where T : class => one; }',
    'Base.cs': 'namespace Maths;\npublic class Base { public void Inherited() { } }\ninterface IRun { void Run(); }',
    'Overloads.cs': lines(
      'class Overloads',
      '{',
      '    string F(int a) => "int";',
      '    string F(int a, string b) => "int, string";',
      '    string F(System.Collections.Generic.List<int> a) => "List<int>";',
      '    string F(List<string> a) => "List<string>";',
      '    string G(long a, bool b) => "long, bool";',
      '    string H(Dictionary<int, int> a, bool b) => "Dictionary, bool";',
      '}',
    ),
    'Long.cs': `class Long {\n/// ${'d'.repeat(2100)}\nvoid Big() {\n${LONG_BODY}\n}\n}`,
    'Texts.cs':
      'static class Texts { static int Size(this string s) => 1; extension(string s) { public int Words() => 2; } }',
  }),
);
const CALC = 'public partial class Calc : Base, IRun';
const method = (methodDeclaration, typeDeclaration = CALC, args = {}) =>
  server.text('get_method', { methodDeclaration, typeDeclaration, ...args });
const ADD_BRIEF = 'Calc.cs L5-15 Maths: public int Add(int a, int b = 2)';
const ADD = lines(
  'path : Calc.cs L5-15',
  'desc :',
  '<summary>Adds.</summary>',
  'namespace : Maths',
  'class : Calc',
  'signature : public int Add(int a, int b = 2)',
  'body :',
  'if (a > 0)',
  '{',
  '    return a + b;',
  '}',
  '',
  'return b;',
);

for (const declaration of ['public int Add(int a, int b = 2)', 'public int Add(int a,', ADD_BRIEF, 'Add(int, int)']) {
  test(`"${declaration}" gives the body without braces or common indentation`, async () => {
    assert.equal(await method(declaration), ADD);
  });
}

test('a method of another part is found, and an expression body loses its arrow', async () => {
  const answer = await method('static T Pick<T>(T one)');
  const head = ['path : CalcMore.cs L2-2', 'namespace : Maths', 'class : Calc', 'signature : static T Pick<T>(T one)'];
  assert.deepEqual(answer.split('\n').slice(0, 4), head);
  assert.match(bodyOf(answer), /^one;?$/);
});

test('an explicit interface implementation is found', async () => {
  assert.match(await method('void IRun.Run()'), /^path : Calc\.cs L16-16\n.*\nsignature : void IRun\.Run\(\)\n/s);
});

test('a method with no body has no body line', async () => {
  const expected = lines('path : Base.cs L3-3', 'namespace : Maths', 'class : IRun', 'signature : void Run()');
  assert.equal(await method('void Run()', 'interface IRun'), expected);
});

test('extension methods are found, in either syntax', async () => {
  assert.match(await method('Size(string)', 'static class Texts'), /signature : static int Size\(this string s\)\n/);
  assert.match(await method('public int Words()', 'static class Texts'), /class : Texts\n.*body :\n2;?$/s);
});

for (const [rule, declaration, expected] of [
  ['exact types win over a prefix', 'F(int)', ['int']],
  ['case, whitespace, namespaces and keywords are ignored', 'F( System.INT32 x ,STRING y )', ['int, string']],
  ['exact generic arguments win', 'F(List<Int32>)', ['List<int>']],
  ['generic arguments are dropped next', 'F(List<bool>)', ['List<int>', 'List<string>']],
  ['then the list may be a prefix', 'G(long)', ['long, bool']],
  ['then both', 'H(Dictionary)', ['Dictionary, bool']],
  ['an empty list is no prefix', 'G()', []],
  ['a longer list does not match', 'G(long, bool, int)', []],
]) {
  test(`matching by parameter types: ${rule}`, async () => {
    const answer = await method(declaration, 'class Overloads');
    assert.deepEqual(
      [...answer.matchAll(/^"(.*)";?$/gm)].map((body) => body[1]),
      expected,
    );
    assert.equal(answer.startsWith(NO_MATCH), expected.length === 0);
    assert.equal(answer.split('\n---\n').length, Math.max(expected.length, 1));
  });
}

test('bare names select the only method of that name, and wrong parameters offer it', async () => {
  assert.equal(await method('Add', 'Calc'), await method('Add(int, int)'));
  assert.equal(await method('Add(string)'), lines(NO_MATCH, 'candidates :', ADD_BRIEF));
});

test('inherited methods and constructors are misses that offer all the methods', async () => {
  for (const declaration of ['public void Inherited()', 'public Calc(int seed)']) {
    const [miss, heading, ...candidates] = (await method(declaration)).split('\n');
    assert.deepEqual([miss, heading], [NO_MATCH, 'candidates :']);
    assertSameItems(candidates, [
      ADD_BRIEF,
      'Calc.cs L16-16 Maths: void IRun.Run()',
      'CalcMore.cs L2-2 Maths: static T Pick<T>(T one)',
    ]);
  }
});

test('a wrong type or namespace is a miss', async () => {
  assert.match(await method('Add(int, int)', 'Cal'), /^\(no match\)\ncandidates :\nCalc\.cs L2-18 Maths: /);
  assert.match(await method('Add(int, int)', CALC, { namespaceName: 'Other' }), /^\(no match\)/);
});

test('maxBodyChars cuts the body: at 8000 by default, never at 0; desc is cut at 2000', async () => {
  const big = (maxBodyChars) => method('void Big()', 'class Long', { maxBodyChars });
  assert.match(bodyOf(await big(undefined)), /^Use\("y{7995}\s?\.\.\. \[truncated: showing 8000 of 9000 chars\]$/);
  assert.match(bodyOf(await big(10)), /^Use\("y{5}\s?\.\.\. \[truncated: showing 10 of 9000 chars\]$/);
  assert.equal(bodyOf(await big(0)), LONG_BODY);
  assert.match(await big(0), /desc :\nd{2000}\s?\.\.\. \[truncated: showing 2000 of 2100 chars\]\n/);
});
