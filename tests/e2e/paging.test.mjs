import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { open } from './support/client.mjs';
import { appWith, manyTypes } from './support/workspace.mjs';

const root = appWith({
  ...manyTypes(1500, 'public override void M() { }'),
  'Root.cs': 'namespace Many;\npublic class Root { public virtual void M() { } }',
  'Twins.cs': ['A', 'B', 'C'].map((name) => `namespace ${name} { struct Twin { void M() { } } }`).join('\n'),
});
const server = await open({ after }, root);
const TRUNCATED = /^\.\.\. \[truncated: showing (\d+) of (\d+) \w+\] cursor : (\S+)$/;
const size = (blocks) => blocks.join('').length;

for (const [tool, args] of Object.entries({
  list_classes_in_folder: { folderPath: '.' },
  list_classes_in_namespace: { namespaceName: 'Many' },
  find_inheritance: { typeDeclaration: 'public class Root' },
  find_method_overrides: { typeDeclaration: 'public class Root', methodDeclaration: 'M()' },
})) {
  test(`${tool} stops near 40,000 characters, and its cursors lead through everything once`, async () => {
    const whole = await server.call(tool, { ...args, limit: 0 });
    assert.equal(whole.length, 1501);
    const first = await server.call(tool, args);
    assert.ok(size(first) > 35_000 && size(first) < 41_000, `${size(first)} characters`);
    assert.deepEqual(first.at(-1).match(TRUNCATED).slice(1, 3), [String(first.length - 1), '1501']);

    const seen = [];
    let page = first;
    while (TRUNCATED.test(page.at(-1)) && seen.length < whole.length) {
      const cursor = page.pop().match(TRUNCATED)[3];
      seen.push(...page);
      page = await server.call(tool, { ...args, cursor });
    }
    assert.deepEqual([...seen, ...page], whole);
  });
}

test('limit counts entries, and may exceed the default page', async () => {
  const list = (args) => server.call('list_classes_in_namespace', args);
  const whole = await list({ limit: 0 });
  const page = await list({ limit: 2 });
  assert.match(page[2], /^\.\.\. \[truncated: showing 2 of 1501 types\] cursor : \S+$/);
  const next = await list({ limit: 3, cursor: page[2].match(TRUNCATED)[3] });
  assert.deepEqual([...page.slice(0, 2), ...next.slice(0, -1)], whole.slice(0, 5));
  assert.deepEqual(await list({ limit: 1501 }), whole);
});

for (const tool of ['get_class_documentation', 'get_method']) {
  test(`${tool} pages by section`, async () => {
    const args = { typeDeclaration: 'struct Twin', ...(tool === 'get_method' && { methodDeclaration: 'M()' }) };
    const namespaces = (blocks) => blocks.join('\n').match(/(?<=^namespace : ).*/gm);
    const first = await server.call(tool, { ...args, limit: 2 });
    assert.deepEqual(namespaces(first), ['A', 'B']);
    const [, shown, total, cursor] = first.at(-1).split('\n').at(-1).match(TRUNCATED);
    assert.deepEqual([shown, total], ['2', '3']);
    assert.deepEqual(namespaces(await server.call(tool, { ...args, cursor })), ['C']);
  });
}

test('--max-chars sets the size of a page, and 0 turns paging off', async (t) => {
  const list = async (chars) =>
    (await open(t, root, { flags: ['--max-chars', chars] })).call('list_classes_in_namespace');
  const small = await list('1000');
  assert.ok(size(small) > 500 && size(small) < 1200, `${size(small)} characters`);
  assert.match(small.at(-1), TRUNCATED);
  assert.equal((await list('1')).length, 2, 'a page always has one entry');
  assert.equal((await list('0')).length, 1501);
});

test('a made-up cursor is refused', async () => {
  assert.match(await server.error('invalid_args', 'list_classes_in_namespace', { cursor: 'not a cursor' }), /cursor/);
});
