import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSameItems, bodyOf, open, signatures, typesIn } from './support/client.mjs';
import { appWith, lines } from './support/workspace.mjs';

const declared = async (t, ...source) => signatures(await typesIn(t, appWith({ 'A.cs': lines(...source) })));

test('the preprocessor follows #define, #undef, #elif and nesting', async (t) => {
  const source = [
    '#define ON',
    '#undef DEBUG',
    '#if DEBUG',
    'class No1 { "',
    '#elif ON && !(OFF || false)',
    '  #if OFF',
    'class No2 { }',
    '  #else',
    'class Yes { }',
    '  #endif',
    '#else',
    'class No3 { }',
    '#endif',
  ];
  assert.deepEqual(await declared(t, ...source), ['class Yes']);
});

test('#if may split a declaration, and #line does not move it', async (t) => {
  const source = lines(
    '#line 100 "Other.cs"',
    'class A',
    '#if NET',
    '  : IModern',
    '#else',
    '  : ILegacy',
    '#endif',
    '{ }',
  );
  assert.deepEqual(await typesIn(t, appWith({ 'A.cs': source })), ['A.cs L2-8: class A : IModern']);
});

test('top-level statements declare no Program, but the types after them are listed', async (t) => {
  const source = [
    'using System;',
    'using var file = Open();',
    'if (args is []) { Run(); }',
    'void Run() { }',
    'record Options(int Size);',
  ];
  assert.deepEqual(await declared(t, ...source), ['record Options(int Size)']);
});

for (const statement of [
  'var s = "} class Fake { \\" ";',
  'var s = @"}"" class Fake { \\";',
  'var s = $"{{ {(a ? "}" : $"{b}")} {c:#}";',
  'var s = """ " } class Fake { """;',
  'var s = $$""" { {{a}} """;',
  'var s = @"\n#if OFF\n";',
  "var c = '}'; var d = '\\''; var e = '\"';",
  '/* } */ // }\n',
  'G(async);',
  '*p++ = 0;',
  'await = 1;',
  'var b = o is (int,int)[] a;',
  'var q = from _ in xs select 1;',
]) {
  test(`a body with ${JSON.stringify(statement)} hides nothing`, async (t) => {
    const server = await open(
      t,
      appWith({ 'A.cs': `class A { void M() { ${statement} } void N() { } }\nclass B { }` }),
    );
    assert.deepEqual(signatures(await server.types()), ['class A', 'class B']);
    assert.equal(
      bodyOf(await server.text('get_class_documentation', { typeDeclaration: 'class A' })),
      'void M()\nvoid N()',
    );
  });
}

test('declarations of every language version are listed as written', async (t) => {
  const types = [
    'public readonly ref struct Slice<T> where T : allows ref struct',
    'public interface IVariant<in TIn, out TOut>',
    'public readonly record struct Named(string Name)',
    'public enum Small : byte',
    'file sealed class Local',
    'unsafe class @class',
  ];
  assertSameItems(await declared(t, ...types.map((type) => `${type} { }`), 'class Bare;'), [...types, 'class Bare']);
});

test('methods of every language version are found by their signatures', async (t) => {
  const methods = [
    'public async Task<(int A, string? B)> Tuples(bool async)',
    'public static ref readonly T Refs<T>(scoped ref T a, ref readonly T b)',
    'unsafe void Pointers(int* p, delegate*<int, void> f)',
    'void Collections(params ReadOnlySpan<int[,]> rows)',
  ];
  const others =
    'public required int P { get; set => field = value; } public void operator +=(int x) { } int this[int i] => i;';
  const server = await open(
    t,
    appWith({ 'A.cs': lines('class A {', others, ...methods.map((m) => `${m} { Go(); }`), '}') }),
  );
  for (const methodDeclaration of methods) {
    const answer = await server.text('get_method', { typeDeclaration: 'class A', methodDeclaration });
    assert.equal(answer.split('\nsignature : ')[1], lines(methodDeclaration, 'body :', 'Go();'));
  }
});

for (const [what, broken] of Object.entries({
  'a half-typed member': '    public int',
  'an unclosed parameter list': '    public void Half(int a,',
  'an unclosed method': '    public void Half()\n    {\n        if (ready) {',
  'an unclosed string': '    public string Half = "abc',
})) {
  test(`${what} loses no declaration around it`, async (t) => {
    const source = lines(
      'namespace N;',
      'public class A',
      '{',
      '    public void Before() { }',
      broken,
      '    public void After() { }',
      '}',
      'public class B { }',
    );
    const server = await open(t, appWith({ 'A.cs': source }));
    assert.deepEqual(signatures(await server.types()).slice(0, 2), ['public class A', 'public class B']);
    const members = bodyOf(await server.text('get_class_documentation', { typeDeclaration: 'public class A' })).split(
      '\n',
    );
    assert.deepEqual(
      members.filter((member) => /Before|After/.test(member)),
      ['public void Before()', 'public void After()'],
    );
  });
}

test('a type that is never closed keeps its members', async (t) => {
  const server = await open(t, appWith({ 'A.cs': 'namespace N {\nclass A {\n    void M() { }\n' }));
  assert.equal(bodyOf(await server.text('get_class_documentation', { typeDeclaration: 'class A' })), 'void M()');
});
