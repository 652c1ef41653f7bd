import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { binary, checkout, output, run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { appWith, folderWith, GIT, lines, write } from './support/workspace.mjs';

const onPath = folderWith();
symlinkSync(binary, join(onPath, 'sharpscope'));
const init = (cwd, ...words) => run(['init', ...words], { cwd, env: { PATH: onPath } });
const read = (root, path) => readFileSync(join(root, path), 'utf8');
const json = (root, path) => JSON.parse(read(root, path));
const everything = (root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((path) => [path, statSync(join(root, path)).isFile() && read(root, path)]);

const OTHER = (key) =>
  `\uFEFF// Ours.\r\n{\r\n\t"${key}": {\r\n\t\t// Keep.\r\n\t\t"other": { "command": "x" }, /* and this */\r\n\t},\r\n}\r\n`;
/** A file that each client may have already. */
const EXISTING = {
  claude: ['.mcp.json', OTHER('mcpServers')],
  codex: [
    '.codex/config.toml',
    '# Ours.\r\nmodel = "m" # and this\r\n\r\n# Keep.\r\n[mcp_servers.other]\r\ncommand = "x"\r\n',
  ],
  copilot: ['.github/lsp.json', OTHER('lspServers')],
  vscode: ['.vscode/mcp.json', OTHER('servers')],
  cursor: ['.cursor/mcp.json', OTHER('mcpServers')],
  opencode: ['opencode.jsonc', OTHER('mcp')],
};

for (const [client, [path, text]] of Object.entries(EXISTING)) {
  test(`${client}: twice changes nothing the second time, and undo gives back what was there`, () => {
    for (const files of [{}, { [path]: text }]) {
      const root = appWith({ ...GIT, ...files });
      const before = everything(root);
      const shown = init(root, client, '--dry-run').stdout;
      assert.match(shown, /^\+\+\+ b\/.*sharpscope/ms);
      assert.deepEqual(everything(root), before);
      assert.equal(init(root, client).stdout, shown);
      const once = everything(root);
      assert.deepEqual(init(root, client), { status: 0, stdout: '', stderr: 'Nothing to change.\n' });
      assert.deepEqual(everything(root), once);
      assert.equal(init(root, client, '--undo').status, 0);
      assert.deepEqual(everything(root), before);
    }
  });

  test(`${client}: comments and line ends are kept, and a broken file stops it before any change`, () => {
    const root = appWith({ ...GIT, [path]: `${text}]` });
    const before = everything(root);
    const { status, stderr } = init(root, client);
    assert.equal(status, 1);
    assert.ok(stderr.startsWith(`${path} cannot be changed: it is not `), stderr);
    assert.match(stderr, /line \d+/);
    assert.deepEqual(everything(root), before);
    write(root, { [path]: text });
    init(root, client);
    assert.match(read(root, path), /Ours\..*Keep\..*sharpscope/s);
    assert.match(read(root, path), /and this/);
    assert.doesNotMatch(read(root, path), /[^\r]\n/);
  });
}

test('the server that it sets up starts, with the lean toolset and a path that holds in any clone', async (t) => {
  const root = folderWith({
    ...GIT,
    'src/App.csproj': '<Project Sdk="Microsoft.NET.Sdk" />',
    'src/a.cs': 'class A {}',
  });
  init(join(root, 'src'), 'claude', '--workspace', 'App.csproj');
  const { command, args } = json(root, '.mcp.json').mcpServers.sharpscope;
  assert.deepEqual([command, ...args], ['sharpscope', '--workspace', './src/App.csproj', '--toolsets', 'lean']);
  const server = await open(t, undefined, { flags: args, cwd: root });
  const { tools } = await server.client.listTools();
  assert.equal(tools.length, 8);
  assert.ok(JSON.stringify(tools).length <= 5000, `${JSON.stringify(tools).length} bytes`);
  assert.match(await server.text('find_symbol', { query: 'A' }), /class A/);
});

test("the user's hooks stay, and so does an entry of ours that they have changed, unless forced", () => {
  const mine = { matcher: 'Edit', hooks: [{ type: 'command', command: 'format' }] };
  const root = appWith({ ...GIT, '.claude/settings.json': JSON.stringify({ hooks: { PostToolUse: [mine] } }) });
  init(root, 'claude');
  assert.equal(json(root, '.claude/settings.json').hooks.PostToolUse.length, 2);
  write(root, { '.mcp.json': read(root, '.mcp.json').replace('lean', 'all') });
  for (const words of [[], ['--undo']]) {
    assert.match(init(root, 'claude', ...words).stderr, /its mcpServers\.sharpscope differs.*--force/);
  }
  assert.equal(init(root, 'claude', '--undo', '--force').status, 0);
  assert.deepEqual(json(root, '.claude/settings.json').hooks.PostToolUse, [mine]);
});

test('it writes nothing through a link that leaves the repository, nor into a file of another shape', () => {
  const [root, outside] = [appWith(GIT), folderWith()];
  symlinkSync(outside, join(root, '.cursor'));
  assert.match(init(root, 'cursor').stderr, /out of the repository/);
  assert.deepEqual(everything(outside), []);
  for (const text of ['[]', '{ "mcpServers": [] }', '{ "a": 1 "b": 2 }']) {
    write(root, { '.mcp.json': text });
    assert.equal(init(root, 'claude').status, 1);
    assert.equal(read(root, '.mcp.json'), text);
  }
});

test('the plugin has what init writes for Claude Code', () => {
  const root = appWith(GIT);
  init(root, 'claude');
  const plugin = join(checkout, json(checkout, '.claude-plugin/marketplace.json').plugins[0].source);
  assert.deepEqual(json(plugin, '.mcp.json'), json(root, '.mcp.json'));
  assert.deepEqual(json(plugin, 'hooks/hooks.json'), json(root, '.claude/settings.json'));
  assert.deepEqual(
    json(plugin, '.lsp.json'),
    json(root, '.claude/skills/sharpscope/.claude-plugin/plugin.json').lspServers,
  );
  assert.equal(lines(`sharpscope ${json(plugin, '.claude-plugin/plugin.json').version}`, ''), output(['--version']));
});
