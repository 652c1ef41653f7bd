import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { open } from './support/client.mjs';
import { appWith } from './support/workspace.mjs';

const server = await open({ after }, appWith({ 'A.cs': 'enum E { }\nclass C { }\nnamespace N { enum F { } }' }));
const LIST = 'list_classes_in_namespace';

for (const [what, lenient, strict] of [
  ['an array as a string', { kinds: '["enum"]' }, { kinds: ['enum'] }],
  ['a lone string for an array', { kinds: 'enum' }, { kinds: ['enum'] }],
  ['a number as a string', { kinds: ['all'], limit: '1' }, { kinds: ['all'], limit: 1 }],
  [
    'a boolean as a string',
    { kinds: ['all'], includeSubNamespaces: 'false' },
    { kinds: ['all'], includeSubNamespaces: false },
  ],
  ['null for an omitted argument', { kinds: null, namespaceName: null, limit: null, cursor: null }, {}],
]) {
  test(`${what} is accepted`, async () => {
    assert.deepEqual(await server.call(LIST, lenient), await server.call(LIST, strict));
  });
}

test('a call may leave out its arguments altogether', async () => {
  const { content } = await server.client.callTool({ name: LIST });
  assert.deepEqual(content, [{ type: 'text', text: 'A.cs L2-2: class C' }]);
});

test('an unknown kind names the argument, the value and the accepted values', async () => {
  const text = await server.error('invalid_args', LIST, { kinds: ['klass'] });
  for (const word of ['kinds', 'klass', 'record struct', 'interface', 'enum', 'delegate', 'all']) {
    assert.ok(text.includes(word), `no "${word}" in ${text}`);
  }
});

for (const [tool, args, culprit] of [
  [LIST, { limit: -1 }, 'limit'],
  [LIST, { limit: 1.5 }, 'limit'],
  [LIST, { limit: 'many' }, 'limit'],
  [LIST, { includeSubNamespaces: 'perhaps' }, 'includeSubNamespaces'],
  [LIST, { kinds: { enum: true } }, 'kinds'],
  [LIST, { namespaceName: { name: 'N' } }, 'namespaceName'],
  ['list_classes_in_folder', {}, 'folderPath'],
  ['get_class_documentation', {}, 'typeDeclaration'],
  ['get_class_documentation', { typeDeclaration: 'class C', maxXmlChars: -5 }, 'maxXmlChars'],
  ['get_method', { typeDeclaration: 'class C' }, 'methodDeclaration'],
  ['get_method', { methodDeclaration: 'M()' }, 'typeDeclaration'],
  ['find_inheritance', {}, 'typeDeclaration'],
  ['find_method_overrides', { typeDeclaration: 'class C' }, 'methodDeclaration'],
  ['search_regex', { path: '.' }, 'pattern'],
  ['search_regex', { pattern: 'a' }, 'path'],
]) {
  test(`${tool} ${JSON.stringify(args)} is invalid_args, naming ${culprit}`, async () => {
    assert.match(await server.error('invalid_args', tool, args), new RegExp(culprit));
  });
}

test('odd declarations are misses, and the server carries on', async () => {
  for (const odd of [
    '(',
    ')(',
    '<<<',
    '\0',
    '𝒳 L1-2: é',
    'M(,)',
    'A.cs L99999999999999999999-1: x',
    '('.repeat(100_000),
  ]) {
    assert.match(await server.text('get_class_documentation', { typeDeclaration: odd }), /^\(no match\)/);
    assert.match(
      await server.text('get_method', { typeDeclaration: 'class C', methodDeclaration: odd }),
      /^\(no match\)/,
    );
  }
});

test('an unknown tool is an error that names it', async () => {
  const outcome = await server.client.callTool({ name: 'no_such_tool', arguments: {} }).then(
    (result) => result.isError && result.content[0].text,
    (error) => error.message,
  );
  assert.match(outcome, /no_such_tool/);
});
