import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSameItems, NO_MATCH, open, signatures } from './support/client.mjs';
import { appWith, csproj, folderWith, lines, referencing, slnx } from './support/workspace.mjs';

async function tree(t, source, typeDeclaration, args = {}) {
  const server = await open(t, appWith(typeof source === 'string' ? { 'A.cs': source } : source));
  return server.call('find_inheritance', { typeDeclaration, ...args });
}

test('descendants come depth first, one block each, with a tab a level', async (t) => {
  const source = lines('namespace N;', 'class A { }', 'class B : A { }', 'class C : A { }', 'class D : B { }');
  assert.deepEqual(await tree(t, source, 'class A'), [
    'A.cs L2-2 N: class A',
    '\t-A.cs L3-3 N: class B : A',
    '\t\t-A.cs L5-5 N: class D : B',
    '\t-A.cs L4-4 N: class C : A',
  ]);
});

test('under an interface come interfaces and types, each on its shortest route', async (t) => {
  const source = lines('interface IA { }', 'interface IB : IA { }', 'struct Near : IB, IA { }', 'record Remote : IB;');
  assert.deepEqual(signatures(await tree(t, source, 'interface IA')), [
    'interface IA',
    '\t-interface IB : IA',
    '\t\t-record Remote : IB',
    '\t-struct Near : IB, IA',
  ]);
});

test('a constructed base counts as its definition, and arity tells types apart', async (t) => {
  const source = lines('record Base<T>(T V);', 'record Base;', 'record Ints() : Base<int>(1);', 'record Plain : Base;');
  assert.deepEqual(await tree(t, source, 'record Base<T>(T V)').then((blocks) => blocks.map((b) => b.split(':')[0])), [
    'A.cs L1-1',
    '\t-A.cs L3-3',
  ]);
});

test('each matching root has its own tree, and namespaceName picks one', async (t) => {
  const source = lines(
    'namespace One { class R { } class X : R { } }',
    'namespace Two { class R { } class Y : R { } }',
  );
  const two = ['A.cs L2-2 Two: class R', '\t-A.cs L2-2 Two: class Y : R'];
  assert.deepEqual(await tree(t, source, 'class R'), [
    'A.cs L1-1 One: class R',
    '\t-A.cs L1-1 One: class X : R',
    ...two,
  ]);
  assert.deepEqual(await tree(t, source, 'class R', { namespaceName: 'Two' }), two);
});

test('a miss gives its candidates one block each', async (t) => {
  assert.deepEqual(await tree(t, 'class Animal { }', 'Anima'), [NO_MATCH, 'candidates :', 'A.cs L1-1: class Animal']);
});

const TARGETS = lines(
  'namespace Lib { public class Outer { public class Target { } } public class Heir : Outer { } }',
  'namespace Decoy { public class Outer { public class Target { } } }',
  'namespace Decoy.Flat { public class Target { } }',
);
for (const [route, source, found] of [
  ['a full name', 'class D : Lib.Outer.Target { }', true],
  ['global::', 'namespace Decoy { class Lib { } class D : global::Lib.Outer.Target { } }', true],
  ['a using', 'using Lib;\nclass D : Outer.Target { }', true],
  ['using static', 'using static Lib.Outer;\nclass D : Target { }', true],
  ['a type alias', 'using T = Lib.Outer.Target;\nclass D : T { }', true],
  ['a namespace alias', 'using L = Lib;\nclass D : L::Outer.Target { }', true],
  ['an enclosing namespace', 'namespace Lib.Deep;\nclass D : Outer.Target { }', true],
  ['the base of an enclosing type', 'using Decoy.Flat;\nclass E : Lib.Heir { class D : Target { } }', true],
  ['an inherited nested type', 'class D : Lib.Heir.Target { }', true],
  ['a nearer namespace that hides a using', 'using Lib;\nnamespace Decoy;\nclass D : Outer.Target { }', false],
  ['a using of another namespace', 'using Decoy;\nclass D : Outer.Target { }', false],
  ['a name that is not in scope', 'class D : Target { }', false],
]) {
  test(`resolving a base through ${route}`, async (t) => {
    const blocks = await tree(t, { 'T.cs': TARGETS, 'D.cs': source }, 'public class Target', { namespaceName: 'Lib' });
    assert.deepEqual(
      blocks.map((block) => block.split(' ')[0]),
      found ? ['T.cs', '\t-D.cs'] : ['T.cs'],
    );
  });
}

test('bases resolve through transitive references and global usings, and nowhere else', async (t) => {
  const viaItem = csproj({ items: '<ProjectReference Include="../Mid/Mid.csproj" /><Using Include="Lib" />' });
  const root = folderWith({
    'All.slnx': slnx(...['Core', 'Mid', 'Top', 'Apart'].map((name) => `${name}/${name}.csproj`)),
    'Core/Core.csproj': csproj(),
    'Core/Base.cs': 'namespace Lib;\npublic class Base { }',
    'Mid/Mid.csproj': referencing('Core'),
    'Mid/Usings.cs': 'global using Lib;',
    'Mid/M.cs': 'class M : Base { }',
    'Top/Top.csproj': viaItem,
    'Top/T.cs': 'class T : Base { }',
    'Apart/Apart.csproj': csproj(),
    'Apart/U.cs': 'class U : Lib.Base { }',
  });
  const blocks = await (await open(t, root)).call('find_inheritance', { typeDeclaration: 'public class Base' });
  assertSameItems(signatures(blocks), ['public class Base', '\t-class M : Base', '\t-class T : Base']);
});

test('a file-local type is visible only in its file', async (t) => {
  const files = { 'A.cs': 'file class L { }\nfile class A : L { }', 'B.cs': 'file class L { }\nfile class B : L { }' };
  assert.deepEqual(await tree(t, files, 'file class L'), [
    'A.cs L1-1: file class L',
    '\t-A.cs L2-2: file class A : L',
    'B.cs L1-1: file class L',
    '\t-B.cs L2-2: file class B : L',
  ]);
});

test('inheritance cycles end, with no type printed twice', async (t) => {
  const source = lines(
    'class A : B { }',
    'class B : A { }',
    'interface I : I { }',
    'class N : N.M { }',
    'class G<T> : G<G<T>> { }',
  );
  for (const root of ['class A : B', 'interface I : I', 'class N : N.M', 'class G<T> : G<G<T>>']) {
    const printed = signatures(await tree(t, source, root)).map((line) => line.replace(/^\t+-/, ''));
    assert.equal(printed[0], root);
    assert.equal(new Set(printed).size, printed.length);
  }
});
