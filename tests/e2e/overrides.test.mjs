import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NO_MATCH, open } from './support/client.mjs';
import { appWith, lines } from './support/workspace.mjs';

async function tree(t, source, typeDeclaration, methodDeclaration) {
  const server = await open(t, appWith({ 'A.cs': lines(...source) }));
  return server.call('find_method_overrides', { typeDeclaration, methodDeclaration });
}

const CLASSES = [
  'abstract class A { public abstract void M(int x); public virtual void M(long x) { } }',
  'class B : A { public override void M(int x) { } }',
  'class C : B { public override void M(System.Int32 x) { } public override void M(long x) { } }',
  'class D : B { public new virtual void M(int x) { } }',
  'class E : D { public override void M(int x) { } }',
];

test('overrides nest under what they override; overloads and `new` stay out', async (t) => {
  assert.deepEqual(await tree(t, CLASSES, 'abstract class A', 'public abstract void M(int x)'), [
    'A.cs L1-1: public abstract void M(int x)',
    '\t-A.cs L2-2: public override void M(int x)',
    '\t\t-A.cs L3-3: public override void M(System.Int32 x)',
  ]);
});

test('an override may skip a class', async (t) => {
  assert.deepEqual(await tree(t, CLASSES, 'abstract class A', 'M(long)'), [
    'A.cs L1-1: public virtual void M(long x)',
    '\t-A.cs L3-3: public override void M(long x)',
  ]);
});

test('the tree goes downward only', async (t) => {
  assert.deepEqual(await tree(t, CLASSES, 'class E : D', 'M(int)'), ['A.cs L5-5: public override void M(int x)']);
});

test('implementations are implicit, explicit or inherited, and their overrides follow', async (t) => {
  const source = [
    'interface I { void M(); }',
    'class A : I { public virtual void M() { } }',
    'class B : A { public override void M() { } }',
    'class C : I { void I.M() { }',
    '    public void M() { } }',
    'class D { public void M() { } }',
    'class E : D, I { }',
    'class Unrelated { public void M() { } }',
  ];
  assert.deepEqual(await tree(t, source, 'interface I', 'void M()'), [
    'A.cs L1-1: void M()',
    '\t-A.cs L2-2: public virtual void M()',
    '\t\t-A.cs L3-3: public override void M()',
    '\t-A.cs L4-4: void I.M()',
    '\t-A.cs L6-6: public void M()',
  ]);
});

test('type arguments are substituted, and method type parameters match by position', async (t) => {
  const source = [
    'interface I<T> { void M<U>(T a, U b); }',
    'abstract class A<V> : I<V[]> { public abstract void M<W>(V[] a, W b); }',
    'class B : A<int> { public override void M<X>(int[] a, X b) { }',
    '    public void M<X>(string[] a, X b) { }',
    '    public void M<X>(int[] a, ref X b) { } }',
  ];
  assert.deepEqual(await tree(t, source, 'interface I<T>', 'void M<U>(T a, U b)'), [
    'A.cs L1-1: void M<U>(T a, U b)',
    '\t-A.cs L2-2: public abstract void M<W>(V[] a, W b)',
    '\t\t-A.cs L3-3: public override void M<X>(int[] a, X b)',
  ]);
});

test('a miss gives its candidates one block each', async (t) => {
  assert.deepEqual(await tree(t, CLASSES, 'class B : A', 'M(string)'), [
    NO_MATCH,
    'candidates :',
    'A.cs L2-2: public override void M(int x)',
  ]);
});

test('an inheritance cycle ends, with no method printed twice', async (t) => {
  const source = ['class A : B { public override void M() { } }', 'class B : A { public override void M() { } }'];
  const printed = (await tree(t, source, 'class A : B', 'M()')).map((line) => line.replace(/^\t+-/, ''));
  assert.equal(printed[0], 'A.cs L1-1: public override void M()');
  assert.equal(new Set(printed).size, printed.length);
});
