import assert from 'node:assert/strict';
import { isAbsolute, join } from 'node:path';
import { test } from 'node:test';
import { machineWithDotnet } from '../e2e/support/machine.mjs';
import { appWith } from '../e2e/support/workspace.mjs';
import { awkwardWorkspace } from './support/awkward.mjs';
import { copyOfShop } from './support/dist.mjs';
import { installNodeHost, native, sandbox } from './support/hosts.mjs';

const node = installNodeHost();
const [shop, awkward] = [copyOfShop(), awkwardWorkspace()];
const discount = '{"typeDeclaration": "public abstract record Discount", "methodDeclaration": "Apply(Money)"}';

/** The exit code and the arguments of each. */
const COMMANDS = {
  tools: [0, 'tools', '--toolsets', 'all'],
  'tools --json': [0, 'tools', '--json', '--toolsets', 'all'],
  doctor: [0, 'doctor', '-p', awkward],
  'doctor --json': [0, 'doctor', '--json', '-p', shop],
  'doctor --json with problems': [0, 'doctor', '--json', '-p', awkward],
  'doctor --json with flags': [0, 'doctor', '--json', '-p', awkward, '--framework=net48', '--configuration=Release'],
  'a full page': [0, 'call', 'list_classes_in_namespace', '-p', awkward],
  'call --json of a list': [0, 'call', 'list_classes_in_namespace', '{"limit": 0}', '--json', '-p', awkward],
  'call --json of a section': [0, 'call', 'get_method', discount, '--json', '-p', shop],
  'call --json of a tree': [0, 'call', 'find_method_overrides', discount, '--json', '-p', shop],
  'call --json of a search': [0, 'call', 'search_regex', '{"path": ".", "pattern": "😀"}', '--json', '-p', awkward],
  'a failed call': [1, 'call', 'get_method', '--json', '-p', shop],
  'a missing workspace': [1, 'doctor', '-p', join(shop, 'Absent.sln')],
};

for (const host of [node, sandbox]) {
  for (const [name, [status, ...args]] of Object.entries(COMMANDS)) {
    test(`${host.name} prints what native prints for ${name}`, () => {
      const expected = native.run(args);
      assert.equal(expected.status, status, expected.stderr);
      assert.deepEqual(host.run(args), expected);
    });
  }

  test(`${host.name} finds the .NET and the packages that native finds`, () => {
    const { repo, env } = machineWithDotnet();
    const expected = native.run(['doctor', '--json', '-p', repo], env);
    assert.match(expected.stdout, /FromKit/);
    assert.deepEqual(host.run(['doctor', '--json', '-p', repo], env), expected);
  });

  test(`${host.name} has native's catalogue and instructions`, async (t) => {
    const describe = async ({ open }) => {
      const { client } = await open(t, shop, ['--toolsets', 'all']);
      return { tools: (await client.listTools()).tools, instructions: client.getInstructions() };
    };
    const expected = await describe(native);
    assert.ok(expected.tools.length > 0 && expected.instructions);
    assert.deepEqual(await describe(host), expected);
  });
}

const warned = appWith({ 'A.cs': 'class A { void F() { int unused; } }\n#warning mind this' });

/** The exit code and the words of each. */
const COMMAND_LINES = [
  [0, '--help'],
  [0, 'help', 'lint'],
  [0, 'doctor', '--version'],
  [0, '--json', 'tools'],
  [0, '--format', 'json', 'check', '-p', warned],
  [0, 'call', 'list_classes_in_namespace', '-p', awkward, '-p', shop, '--max-chars', '1e2', '--timeout', '1e30'],
  [0, 'call', 'list_classes_in_namespace', '-p', shop, '--cache-size', '5000000000'],
  [1, 'call', 'get_method', '{oops'],
  [1, 'tools', '--toolsets', 'bogus'],
  [1, '-p', shop, '--encoding', 'bogus'],
  [2, '--bogus'],
  [2, 'call'],
  [2, 'check', '--json'],
  [2, 'config', 'bogus'],
  [2, 'doctor', '--timeout', 'soon'],
];

for (const [status, ...words] of COMMAND_LINES) {
  test(`Node reads ${words.filter((word) => !isAbsolute(word)).join(' ')} as native does`, () => {
    const variables = { SHARPSCOPE_WORKSPACE: '', SHARPSCOPE_NO_SDK: 'yes' };
    const expected = native.run(words, variables);
    assert.equal(expected.status, status, expected.stderr);
    assert.deepEqual(node.run(words, variables), expected);
  });
}
