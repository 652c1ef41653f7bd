// @ts-check
// A transcript of commands. `$ VARIABLE=value sharpscope words` runs in the workspace, and its exit code follows, with
// the code of the error if it has one. `|` starts each line of its standard output.
import assert from 'node:assert/strict';
import { relative } from 'node:path';
import { test } from 'node:test';
import { appWith, csproj, folderWith, write } from '../../e2e/support/workspace.mjs';
import { releasedTools } from './catalogue.mjs';
import { assertTranscript, recorded } from './record.mjs';
import { depot } from './workspaces.mjs';

/**
 * @typedef {object} Host
 * @property {(words: string[], settings: { cwd: string, env: Record<string, string> }) => Outcome} run
 * @property {(scope: import('node:test').TestContext, settings: { cwd?: string, flags?: string[], env?: object }) => Promise<any>} serve
 * @typedef {{ status: number | null, stdout: string, stderr: string }} Outcome
 */

const outside = folderWith({ 'Outside.cs': 'class Outside { }' });

/** @type {(host: Host, line: string, root: string) => string} */
function runLine(host, line, root) {
  const quoted = line.replaceAll('$OUTSIDE', outside).match(/(?:'[^']*'|\S)+/g) ?? [];
  const words = quoted.slice(1).map((word) => word.replaceAll("'", ''));
  const start = words.indexOf('sharpscope');
  const env = Object.fromEntries(words.slice(0, start).map((assignment) => assignment.split(/=(.*)/)));
  const { status, stdout, stderr } = host.run(words.slice(start + 1), { cwd: root, env });
  if (status !== 0) assert.ok(stdout || stderr, `${line} fails without a word`);
  const code = /^([a-z_]+): .*\nnext: /m.exec(stderr)?.[1];
  const hasCode = code !== undefined && code !== 'error';
  const printed = stdout
    .replaceAll(root, () => '$ROOT')
    .replaceAll(relative(root, outside), () => '$OUTSIDE')
    .replace(/("?command"? ?[:=]) ".*"/, '$1 "…"')
    .replace(/\b\d+\.\d+\.\d+(?="?,?$)/gm, 'N.N.N')
    .replace(/("(cursor|snapshot)": )".*"/g, '$1"…"');
  const rows = printed ? printed.replace(/\n$/, '').split('\n') : [];
  return [line, `exit ${status}${hasCode ? `, ${code}` : ''}`, ...rows.map((row) => `|${row && ' '}${row}`)].join('\n');
}

/** @type {(host: Host, file: string) => void} */
export function testCommands(host, file) {
  test(file, () => {
    const root = depot();
    const lines = recorded(file).match(/^[$#].*/gm) ?? [];
    const paragraphs = lines.map((line) => (line.startsWith('#') ? line : runLine(host, line, root)));
    assertTranscript(file, `${paragraphs.join('\n\n')}\n`);
  });
}

/**
 * Declares tests of the commands and flags that a transcript cannot show.
 * @param {Host} host
 */
export function testOtherFlags(host) {
  test('--help and -h name each command', () => {
    for (const flag of ['--help', '-h']) {
      const { status, stdout } = host.run([flag], { cwd: outside, env: {} });
      assert.equal(status, 0);
      for (const command of ['call', 'tools', 'doctor', 'check', 'lint', 'config', 'index']) {
        assert.match(stdout, new RegExp(`^ +${command} `, 'm'));
      }
    }
  });

  test('tools lists what a client gets, as text and as JSON', async (t) => {
    const cwd = depot();
    const { tools } = await (await host.serve(t, { cwd })).client.listTools();
    assert.deepEqual(JSON.parse(host.run(['tools', '--json'], { cwd, env: {} }).stdout), { tools });
    const { stdout } = host.run(['tools'], { cwd, env: {} });
    const released = ['browse', 'navigate', 'workspace'].flatMap((toolset) => Object.keys(releasedTools(toolset)));
    for (const name of released) assert.match(stdout, new RegExp(`^${name}$`, 'm'));
    assert.match(stdout, /^ {4}folderPath\* +string +\S/m);
  });

  test('DOTNET_ROOT and NUGET_PACKAGES are read, unless --no-sdk says otherwise', () => {
    const machine = folderWith({
      'dotnet/sdk/10.0.100/.version': '',
      'dotnet/packs/Microsoft.NETCore.App.Ref/10.0.0/ref/net10.0/FromPack.dll': 'no assembly',
      'packages/parts/1.0.0/lib/net10.0/FromPackage.dll': 'no assembly',
    });
    const cwd = appWith({}, csproj({ items: '<PackageReference Include="Parts" Version="1.0.0" />' }));
    const env = { DOTNET_ROOT: `${machine}/dotnet`, NUGET_PACKAGES: `${machine}/packages` };
    const { stdout } = host.run(['doctor'], { cwd, env });
    assert.match(stdout, /FromPack\.dll/);
    assert.match(stdout, /FromPackage\.dll/);
    assert.doesNotMatch(host.run(['doctor', '--no-sdk'], { cwd, env }).stdout, /FromPack/);
    assert.doesNotMatch(host.run(['doctor'], { cwd, env: { ...env, SHARPSCOPE_NO_SDK: '1' } }).stdout, /FromPack/);
  });

  const added = { namespaceName: 'Added' };
  for (const form of ['flag', 'variable']) {
    /** @type {(t: import('node:test').TestContext, cwd: string, name: string, value?: string) => Promise<any>} */
    const serveWith = (t, cwd, name, value) => {
      if (form === 'flag') return host.serve(t, { cwd, flags: [value ? `--${name}=${value}` : `--${name}`] });
      return host.serve(t, { cwd, env: { [`SHARPSCOPE_${name.toUpperCase().replace('-', '_')}`]: value ?? '1' } });
    };

    test(`no-watch as a ${form} keeps the snapshot until a reload`, async (t) => {
      const root = depot();
      const server = await serveWith(t, root, 'no-watch');
      assert.equal(await server.text('list_classes_in_namespace', added), '(no match)');
      write(root, { 'Core/Added.cs': 'namespace Added; class A { }' });
      assert.equal(await server.text('list_classes_in_namespace', added), '(no match)');
      await server.call('reload_solution');
      assert.match(await server.text('list_classes_in_namespace', added), /class A/);
    });

    test(`poll as a ${form} finds changes without events`, async (t) => {
      const root = depot();
      const server = await serveWith(t, root, 'poll');
      assert.equal(await server.text('list_classes_in_namespace', added), '(no match)');
      write(root, { 'Core/Added.cs': 'namespace Added; class A { }' });
      assert.match(await server.text('list_classes_in_namespace', added), /class A/);
      assert.match((await server.call('server_status')).join('\n'), /poll/);
    });

    test(`timeout as a ${form} ends a call that would take hours`, async (t) => {
      const root = depot();
      write(root, { 'slow.txt': `${'a'.repeat(20)}!\n`.repeat(500_000) });
      const server = await serveWith(t, root, 'timeout', '0.5');
      // On a busy machine the load itself outlasts the limit.
      for (let tries = 0; (await server.client.callTool({ name: 'set_resolve_base_path' })).isError; tries++) {
        assert.ok(tries < 200, 'the workspace never loaded');
      }
      const search = { path: 'slow.txt', pattern: '^(a|aa)+\\1(?!!)$', fileFilters: ['*'] };
      assert.match(await server.error('timeout', 'search_regex', search), /0\.5/);
    });
  }
}
