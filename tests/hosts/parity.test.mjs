import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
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

test('both help texts offer the same flags', () => {
  const flags = (host) => host.run(['--help']).stdout.match(/(?<=^ +(-\w, )?)--[a-z-]+/gm);
  assert.ok(flags(native).includes('--workspace'));
  assert.deepEqual(flags(node).sort(), flags(native).sort());
});
