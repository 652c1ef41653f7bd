import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertSameItems, NO_MATCH, open, signatures, typesIn } from './support/client.mjs';
import { appWith, csproj, lines } from './support/workspace.mjs';

const KINDS = {
  class: 'public class Plain',
  static: 'public static class Helpers',
  record: 'public record Person(string Name)',
  struct: 'public struct Point',
  recordStruct: 'public record struct Pair(int A, int B)',
  interface: 'public interface IShape',
  enum: 'public enum Colour',
  delegate: 'public delegate void Done(int code)',
};
const root = appWith({
  'Kinds/Kinds.cs': lines(
    'namespace Kinds;',
    ...Object.values(KINDS).map((s) => (s.endsWith(')') ? `${s};` : `${s} { }`)),
  ),
  'Shop/Cart.cs': lines(
    'namespace Shop',
    '{',
    '    /// <summary>Not part of the range.</summary>',
    '    [System.Serializable]',
    '    public class Cart',
    '    {',
    '        private class Line { }',
    '    }',
    '}',
  ),
  'Shop/Billing/Invoice.cs': 'namespace Shop { namespace Billing { class Invoice { } } }',
  'Shopping/List.cs': 'namespace Shopping;\nclass List { }',
  'Top.cs': 'class Top { }',
  'bin/Debug/Built.cs': 'class Built { }',
  'obj/Generated.cs': 'class Generated { }',
});
const server = await open({ after }, root);
const CART = ['Shop/Cart.cs L4-8 Shop: public class Cart', 'Shop/Cart.cs L7-7 Shop: private class Line'];
const INVOICE = 'Shop/Billing/Invoice.cs L1-1 Shop.Billing: class Invoice';
const TOP = 'Top.cs L1-1: class Top';

test('a folder lists nested types and subfolders, but not a folder with a longer name', async () => {
  assertSameItems(await server.call('list_classes_in_folder', { folderPath: 'Shop' }), [...CART, INVOICE]);
});

test('a folder may be absolute or relative, with either separator', async () => {
  for (const folderPath of [
    'Shop/Billing',
    'Shop\\Billing',
    './Shop/Billing/',
    'Kinds/../Shop/Billing',
    `${root}/Shop/Billing`,
  ]) {
    assert.deepEqual(await server.call('list_classes_in_folder', { folderPath }), [INVOICE], folderPath);
  }
});

test('a folder never lists bin or obj, even when they are compiled', async (t) => {
  const project = csproj({ items: '<Compile Include="obj/G.cs;bin/B.cs" />' });
  const other = await open(
    t,
    appWith({ 'A.cs': 'class A { }', 'obj/G.cs': 'class G { }', 'bin/B.cs': 'class B { }' }, project),
  );
  assert.deepEqual(await other.call('list_classes_in_folder', { folderPath: '.' }), ['A.cs L1-1: class A']);
});

test('a namespace includes its children unless told not to, and never a longer name', async () => {
  const list = (args) => server.call('list_classes_in_namespace', { namespaceName: 'Shop', ...args });
  assertSameItems(await list(), [...CART, INVOICE]);
  assert.deepEqual(await list({ includeSubNamespaces: false }), CART);
});

for (const namespaceName of [undefined, '', 'global', 'global namespace', '<global namespace>']) {
  test(`${JSON.stringify(namespaceName)} names the global namespace`, async () => {
    const list = (includeSubNamespaces) =>
      server.call('list_classes_in_namespace', { namespaceName, includeSubNamespaces });
    assert.deepEqual(await list(false), [TOP]);
    assert.equal((await list(true)).length, 8);
  });
}

test('an empty list is a miss', async () => {
  assert.equal((await server.call('list_classes_in_namespace', { namespaceName: 'Zzzzqq' }))[0], NO_MATCH);
  assert.equal((await server.call('list_classes_in_folder', { folderPath: 'Shop', kinds: ['enum'] }))[0], NO_MATCH);
});

for (const [kinds, selected] of [
  [undefined, 'class static record'],
  [['class'], 'class static record'],
  [['static'], 'static'],
  [['static class'], 'static'],
  [['record'], 'record recordStruct'],
  [['struct'], 'struct recordStruct'],
  [['record struct'], 'recordStruct'],
  [['interface'], 'interface'],
  [['enum'], 'enum'],
  [['delegate'], 'delegate'],
  [['ENUM', 'Record Struct'], 'enum recordStruct'],
  [['class', 'record'], 'class static record recordStruct'],
  [['all'], Object.keys(KINDS).join(' ')],
]) {
  test(`kinds ${JSON.stringify(kinds)} selects ${selected}`, async () => {
    const expected = selected.split(' ').map((kind) => KINDS[kind]);
    assertSameItems(signatures(await server.call('list_classes_in_folder', { folderPath: 'Kinds', kinds })), expected);
    assertSameItems(
      signatures(await server.call('list_classes_in_namespace', { namespaceName: 'Kinds', kinds })),
      expected,
    );
  });
}

test('a signature is one line without attributes or comments, with the base list before the constraints', async (t) => {
  const source = lines(
    'public sealed class Store<[Marker] TKey,',
    '    TValue>(int size, /* why */ [Marker] string name)',
    '    : Base<TKey>, // first',
    '      IStore',
    '    where TKey : class, new()',
    '    where TValue : struct',
    '{',
    '}',
  );
  assert.deepEqual(await typesIn(t, appWith({ 'S.cs': source })), [
    'S.cs L1-8: public sealed class Store<TKey, TValue>(int size, string name) : Base<TKey>, IStore where TKey : class, new() where TValue : struct',
  ]);
});

test('a partial type is listed once, at its first part, with the bases of all parts', async (t) => {
  const files = {
    'A.cs': 'namespace N;\npublic partial class P : Base { }',
    'B.cs': 'namespace N;\npublic partial class P : IOne { }\npublic partial class P { }\npartial class Lone { }',
  };
  const [partial, ...rest] = await typesIn(t, appWith(files));
  assert.match(partial, /^A\.cs L2-2 N: public partial class P : Base, IOne ?\.\.\.\(partial x3\)$/);
  assert.deepEqual(rest, ['B.cs L4-4 N: partial class Lone']);
});

test('a compiled file under bin is build output: a base for others, but not listed', async (t) => {
  const files = { 'tools/bin/C.cs': 'class C : A { }', 'A.cs': 'class A { }', 'D.cs': 'class D : C { }' };
  assert.deepEqual(await typesIn(t, appWith(files)), ['A.cs L1-1: class A', 'D.cs L1-1: class D : C']);
  const other = await open(t, appWith(files));
  const tree = await other.call('find_inheritance', { typeDeclaration: 'class A' });
  assert.equal(tree.at(-1), '\t\t-D.cs L1-1: class D : C');
});

test('`record class` is the kind record, and either spelling selects it', async (t) => {
  const other = await open(t, appWith({ 'R.cs': 'public record class R(int A);' }));
  for (const typeDeclaration of ['public record R(int A)', 'public record class R(int A);']) {
    assert.deepEqual(await other.call('find_inheritance', { typeDeclaration }), ['R.cs L1-1: public record R(int A)']);
  }
});
