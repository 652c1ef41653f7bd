import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, output, run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { appWith, csproj, folderWith, lines, slnx } from './support/workspace.mjs';

const root = appWith({ 'A.cs': lines('class A { }', 'class B : A { }', '#if !DEBUG', 'class Fast { }', '#endif') });
const LIST = ['call', 'list_classes_in_namespace'];
const TYPES = 'A.cs L1-1: class A\nA.cs L2-2: class B : A\n';

test('call prints the blocks that an MCP client gets', async (t) => {
  const args = { typeDeclaration: 'class A' };
  const blocks = await (await open(t, root)).call('find_inheritance', args);
  const expected = { status: 0, stdout: `${blocks.join('\n')}\n`, stderr: '' };
  assert.deepEqual(run(['call', 'find_inheritance', JSON.stringify(args), '--workspace', root]), expected);
});

test('call --json prints the typed result, not its text', () => {
  const result = JSON.stringify(JSON.parse(output([...LIST, '--json', '--workspace', root])));
  assert.match(result, /"A\.cs".*"class B : A"/);
  assert.doesNotMatch(result, /L2-2/);
});

test('limits reads each file once, and parses the members that have all the words, in each compilation', () => {
  const source = lines('class A {', 'A One() => null;', 'A Two() => One();', 'int OneMore() => 1;', '}');
  const workspace = appWith({ 'A.cs': source }, csproj({ frameworks: 'net10.0;net9.0' }));
  const { reading, parsing } = JSON.parse(output(['limits', 'A', 'One', 'A,Two', 'Absent', '-p', workspace]));
  assert.deepEqual([reading.files, reading.bytes], [1, source.length]);
  assert.deepEqual(
    parsing.map(({ units }) => units),
    [6, 4, 2, 0],
  );
});

test('a miss exits with 0', () => {
  assert.equal(output(['call', 'find_inheritance', '{"typeDeclaration":"Zzzzqq"}', '-p', root]), '(no match)\n');
});

for (const [what, args, cause] of [
  ['a missing argument', ['get_method', '{}'], /invalid_args: .*Declaration.*\nnext: /],
  ['a missing argument under --json', ['get_method', '{}', '--json'], /invalid_args/],
  ['arguments that are not JSON', ['get_method', '{oops'], /invalid_args: .*JSON/],
  ['arguments that are no object', ['get_method', '[1]'], /invalid_args: /],
  ['an unknown tool', ['no_such_tool'], /no_such_tool/],
]) {
  test(`call exits with 1 on ${what}`, () => {
    const { status, stdout, stderr } = run(['call', ...args, '--workspace', root]);
    assert.match(stdout + stderr, cause);
    assert.equal(status, 1);
  });
}

for (const flag of ['--workspace', '--solution', '--project', '-p']) {
  test(`${flag} names the workspace, relative to the working directory`, () => {
    assert.equal(output([...LIST, flag, 'App.csproj'], { cwd: root }), TYPES);
  });
}

test('without --workspace the solution is discovered', async (t) => {
  const cwd = folderWith({
    'All.slnx': slnx('A/A.csproj'),
    'A/A.csproj': csproj(),
    'A/A.cs': 'class A { }',
    'B/B.csproj': csproj(),
    'B/B.cs': 'class B { }',
  });
  assert.deepEqual(await (await open(t, undefined, { cwd })).types(), ['A/A.cs L1-1: class A']);
});

test('environment variables stand in for flags, and flags win', () => {
  const env = { SHARPSCOPE_WORKSPACE: root, SHARPSCOPE_CONFIGURATION: 'Release', SHARPSCOPE_NO_WATCH: '1' };
  assert.equal(output(LIST, { env }), `${TYPES}A.cs L4-4: class Fast\n`);
  assert.equal(output([...LIST, '--configuration', 'Debug'], { env }), TYPES);
  assert.match(output(LIST, { env: { ...env, SHARPSCOPE_MAX_CHARS: '1' } }), /showing 1 of 3 types/);
});

test('--help names the commands, and each flag with its variable', () => {
  const help = output(['--help']);
  for (const command of ['call', 'tools', 'doctor', 'config'])
    assert.match(help, new RegExp(`^\\s+${command}\\b`, 'm'));
  for (const flag of 'workspace toolsets framework configuration property no-watch allow-path encoding timeout max-chars'.split(
    ' ',
  )) {
    assert.match(help, new RegExp(`--${flag}\\b`));
    assert.match(help, new RegExp(`SHARPSCOPE_${flag.toUpperCase().replace('-', '_')}`));
  }
});

test('doctor says what loaded, what did not, and why', () => {
  const broken = folderWith({ 'All.slnx': slnx('Good/Good.csproj', 'Gone/Gone.csproj'), 'Good/Good.csproj': csproj() });
  const { stdout } = run(['doctor', '--workspace', broken]);
  for (const fact of [/All\.slnx/, /Good.*net10\.0/, /Gone\.csproj/]) assert.match(stdout, fact);
  assert.equal(run(['doctor', '--workspace', root]).status, 0);
});

for (const [client, key] of Object.entries({ claude: 'mcpServers', cursor: 'mcpServers', vscode: 'servers' })) {
  test(`config ${client} prints a configuration that starts the server`, async (t) => {
    const { command, args = [] } = JSON.parse(output(['config', client], { cwd: root }))[key].sharpscope;
    assert.equal(realpathSync(command), realpathSync(binary));
    const flags = args.map((word) => word.replace(/\$\{workspaceFolder\}/, root));
    const server = await open(t, undefined, { program: command, flags, cwd: root });
    assert.equal(`${(await server.types()).join('\n')}\n`, TYPES);
  });
}

test('config codex prints TOML with the full path', () => {
  const toml = output(['config', 'codex']);
  assert.match(toml, /^\[mcp_servers\.sharpscope\]$/m);
  assert.equal(realpathSync(toml.match(/^command = ["'](.*)["']$/m)[1]), realpathSync(binary));
});

const absent = join(root, 'Absent.sln');
const broken = folderWith({
  'A.slnx': '<Solution><Project',
  'B.sln': 'not a solution',
  'C.slnf': '{',
  'notes.txt': '',
});
for (const [what, args, cause] of [
  ['a workspace that does not exist', ['--workspace', absent], `Solution file not found: ${absent}`],
  ['a broken .slnx', ['--workspace', join(broken, 'A.slnx')], 'A.slnx'],
  ['a broken .sln', ['--workspace', join(broken, 'B.sln')], 'B.sln'],
  ['a broken .slnf', ['--workspace', join(broken, 'C.slnf')], 'C.slnf'],
  ['a file of another kind', ['--workspace', join(broken, 'notes.txt')], 'notes.txt'],
  ['an unknown flag', ['--bogus'], '--bogus'],
  ['an unknown toolset', ['-p', root, '--toolsets', 'bogus'], 'browse'],
  ['an unknown encoding', ['-p', root, '--encoding', 'bogus'], 'bogus'],
  ['a property with no value', ['-p', root, '--property', 'bogus'], 'bogus'],
  ['an unknown client', ['config', 'bogus'], 'vscode'],
]) {
  test(`${what} ends the process before the handshake, with the cause`, () => {
    const { status, stdout, stderr } = run(args);
    assert.ok(stderr.includes(cause), stderr);
    assert.equal(stdout, '');
    assert.notEqual(status, 0);
  });
}
