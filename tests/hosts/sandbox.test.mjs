import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import loadWabt from 'wabt';
import { run } from '../e2e/support/binary.mjs';
import { signatures } from '../e2e/support/client.mjs';
import { appWith, csproj, folderWith, slnx } from '../e2e/support/workspace.mjs';
import { inDist } from './support/dist.mjs';
import { native, sandbox } from './support/hosts.mjs';

const wabt = await loadWabt();
const app = appWith({ 'A.cs': 'class A { }' });

function assemble(text) {
  return join(folderWith({ 'guest.wasm': wabt.parseWat('guest.wat', text).toBinary({}).buffer }), 'guest.wasm');
}

function assertRefused({ status, stdout, stderr }, reason) {
  assert.deepEqual({ status, stdout }, { status: 1, stdout: '' });
  assert.match(stderr, reason);
}

/** A search of `text` must fail with `code`, twice over, and leave the server as it was. */
async function assertSurvives(t, { flags, text, pattern, code }) {
  const server = await sandbox.open(t, appWith({ 'sub/A.cs': 'class A { }', 'sub/big.txt': text }), flags);
  await server.call('set_resolve_base_path', { basePath: 'sub' });
  for (let round = 0; round < 2; round++) {
    const error = await server.error(code, 'search_regex', { path: 'big.txt', pattern, fileFilters: ['*'], limit: 0 });
    assert.ok(error.includes(flags[0]), error);
    assert.deepEqual(await server.types(), ['A.cs L1-1: class A']);
  }
}

test('the guest has no imports', () => {
  const module = new WebAssembly.Module(readFileSync(inDist('sharpscope-guest.wasm')));
  assert.deepEqual(WebAssembly.Module.imports(module), []);
  assert.ok(WebAssembly.Module.exports(module).some(({ name }) => name === 'sharpscope_request'));
});

test('a module with an import is refused', () => {
  const module = assemble('(module (import "host" "clock" (func)))');
  assertRefused(sandbox.run(['doctor', '-p', app, '--sandbox-module', module]), /imports clock/);
});

test("a time-out is that call's error", (t) =>
  assertSurvives(t, {
    flags: ['--timeout', '2'],
    // Each line stays under the step limit, but together they take far longer than the timeout.
    text: `${'a'.repeat(20)}!\n`.repeat(50_000),
    pattern: '^(a|aa)+\\1(?!!)$',
    code: 'timeout',
  }));

test("running out of memory is that call's error", (t) =>
  assertSurvives(t, { flags: ['--sandbox-memory', '64'], text: 'a\n'.repeat(1e6), pattern: 'a', code: 'too_large' }));

test("a trap is that call's error, and the next instance gets the base directory", async (t) => {
  const module = assemble(readFileSync(new URL('fixtures/faulty-guest.wat', import.meta.url), 'utf8'));
  const server = await sandbox.open(t, app, ['--sandbox-module', module]);
  const openedWith = async () => JSON.parse(await server.text('list_classes_in_namespace')).options;
  assert.equal((await openedWith()).resume, null);
  assert.match(
    await server.error('unavailable', 'search_regex', { path: '.', pattern: 'a' }),
    /unreachable.*\n.*reference is E1$/,
  );
  assert.equal((await openedWith()).resume.open[0].base, '/moved');
});

test('a project outside the root needs --allow-path', async (t) => {
  const top = folderWith({
    'repo/All.slnx': slnx('In/In.csproj', '../Out/Out.csproj'),
    'repo/In/In.csproj': csproj(),
    'repo/In/In.cs': 'class In { }',
    'Out/Out.csproj': csproj(),
    'Out/Out.cs': 'class Out { }',
  });
  const solution = join(top, 'repo/All.slnx');
  const types = async (host, ...flags) => signatures(await (await host.open(t, solution, flags)).types()).sort();
  assert.deepEqual(await types(native), ['class In', 'class Out']);
  assert.deepEqual(await types(sandbox), ['... [not indexed: 1 project; sharpscope doctor says why]', 'class In']);
  assert.match(sandbox.run(['doctor', '-p', solution]).stdout, /Out\.csproj.*--allow-path/);
  assert.deepEqual(await types(sandbox, '--allow-path', join(top, 'Out')), ['class In', 'class Out']);
});

test('a workspace that is reached through a link accepts paths through it', async (t) => {
  const link = join(folderWith(), 'link');
  symlinkSync(app, link);
  const server = await sandbox.open(t, link);
  assert.deepEqual(await server.call('list_classes_in_folder', { folderPath: link }), ['A.cs L1-1: class A']);
});

test("the sandbox's settings are refused without --sandbox", () => {
  assertRefused(native.run(['doctor', '-p', app, '--sandbox-memory', '64']), /need --sandbox/);
});

test('a build without the sandbox says how to get one, and does not run', () => {
  for (const command of [[], ['doctor'], ['call', 'list_classes_in_namespace']]) {
    assertRefused(run([...command, '-p', app, '--sandbox']), /no sandbox.*\nnext: .*cargo xtask dist/);
  }
});
