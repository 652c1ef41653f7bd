import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { output } from './support/binary.mjs';
import { assertSameItems, open } from './support/client.mjs';
import { appWith } from './support/workspace.mjs';

const PAGED = 'limit cursor';
/** A star marks a required argument. */
const BROWSE = {
  list_classes_in_folder: `folderPath* kinds ${PAGED}`,
  list_classes_in_namespace: `namespaceName includeSubNamespaces kinds ${PAGED}`,
  get_class_documentation: `typeDeclaration* namespaceName maxXmlChars ${PAGED}`,
  get_method: `methodDeclaration* typeDeclaration* namespaceName maxBodyChars ${PAGED}`,
  find_inheritance: `typeDeclaration* namespaceName ${PAGED}`,
  find_method_overrides: `methodDeclaration* typeDeclaration* namespaceName ${PAGED}`,
  search_regex: 'path* pattern* fileFilters limit',
  reload_solution: '',
  set_resolve_base_path: 'basePath',
};
const root = appWith({});
const { client } = await open({ after }, root);
const { tools } = await client.listTools();

test('--toolsets browse offers exactly the nine tools', async (t) => {
  const browse = await (await open(t, root, { flags: ['--toolsets', 'browse'] })).client.listTools();
  assertSameItems(
    browse.tools.map((tool) => tool.name),
    Object.keys(BROWSE),
  );
});

for (const [name, list] of Object.entries(BROWSE)) {
  test(`${name} declares its arguments`, () => {
    const { properties = {}, required = [] } = tools.find((tool) => tool.name === name).inputSchema;
    const expected = list.split(' ').filter(Boolean);
    const absent = expected.filter((argument) => !(argument.replace('*', '') in properties));
    assert.deepEqual(absent, []);
    assertSameItems(
      required.map((argument) => `${argument}*`),
      expected.filter((argument) => argument.endsWith('*')),
    );
  });
}

test('schemas are flat, and everything is described', () => {
  for (const { name, description, inputSchema, outputSchema } of tools) {
    assert.ok(description, name);
    assert.equal(outputSchema, undefined, name);
    assert.equal(inputSchema.type, 'object');
    assert.doesNotMatch(
      JSON.stringify(inputSchema),
      /"(\$ref|\$defs|anyOf|oneOf|allOf)":|"type":\[|"format":"u?int/,
      name,
    );
    for (const [argument, schema] of Object.entries(inputSchema.properties ?? {})) {
      assert.equal(typeof schema.type, 'string', `${name}.${argument}`);
      assert.ok(schema.description, `${name}.${argument}`);
      assert.equal(schema.type === 'array', typeof schema.items?.type === 'string', `${name}.${argument}`);
    }
  }
});

test('default tools are annotated as not destructive, and queries as read-only', () => {
  for (const { name, annotations } of tools) {
    assert.equal(annotations.destructiveHint, false, name);
    assert.equal(typeof annotations.readOnlyHint, 'boolean', name);
    assert.equal(typeof annotations.idempotentHint, 'boolean', name);
    if (/^(list|get|find|search)_/.test(name)) assert.ok(annotations.readOnlyHint && annotations.idempotentHint, name);
  }
});

test('the instructions are short, and give the workflow, kinds, declaration rule and shapes', () => {
  const instructions = client.getInstructions();
  assert.ok(instructions.length < 2000, `${instructions.length} characters`);
  for (const topic of [/list_classes_in_/, /record struct/, /typeDeclaration/, /L\{start\}-\{end\}/]) {
    assert.match(instructions, topic);
  }
});

test('the server and the command line agree on the version and the tools', () => {
  const { name, version } = client.getServerVersion();
  assert.equal(output(['--version']), `sharpscope ${version}\n`);
  assert.equal(name, 'sharpscope');
  const catalogue = output(['tools']);
  assert.deepEqual(
    tools.filter((tool) => !catalogue.includes(tool.name)),
    [],
  );
});
