import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { checkout, output, run } from '../e2e/support/binary.mjs';
import { open } from '../e2e/support/client.mjs';
import { appWith } from '../e2e/support/workspace.mjs';
import { install, platformPackage, readJson, version } from './support/dist.mjs';

const [alone, withPlatform] = [install(), install(platformPackage)];
const app = appWith({ 'A.cs': 'class A { }' });
const TYPES = ['A.cs L1-1: class A'];

/** `npx --no` never downloads. */
const NPX = ['--no', '--', 'sharpscope', '--workspace', app];
const npxIn = (cwd, env) => ({ program: 'npx', cwd, env: { PATH: process.env.PATH, ...env } });
const serve = (t, folder, ...flags) => open(t, undefined, { ...npxIn(folder), flags: [...NPX, ...flags] });

test('without the platform package, npx serves from the module', async (t) => {
  assert.ok(!existsSync(join(alone, 'node_modules', platformPackage)));
  assert.deepEqual(await (await serve(t, alone)).types(), TYPES);
  const { status, stderr } = run([...NPX, 'doctor'], npxIn(alone, { SHARPSCOPE_HOST: 'native' }));
  assert.equal(status, 1);
  assert.match(stderr, /no native package is installed/);
});

test('with the platform package, npx starts the native binary', async (t) => {
  assert.deepEqual(await (await serve(t, withPlatform)).types(), TYPES);
  // `config` names the program that is running.
  const program = (env) =>
    JSON.parse(output([...NPX, 'config', 'claude'], npxIn(withPlatform, env))).mcpServers.sharpscope.command;
  assert.equal(program(), join(withPlatform, 'node_modules', platformPackage, 'sharpscope'));
  assert.equal(program({ SHARPSCOPE_HOST: 'wasm' }), process.execPath);
});

test('the platform package holds the sandbox', async (t) => {
  assert.deepEqual(await (await serve(t, withPlatform, '--sandbox')).types(), TYPES);
});

test('Node refuses --sandbox, as a flag and as a variable', () => {
  for (const { status, stdout, stderr } of [
    run([...NPX, 'doctor', '--sandbox'], npxIn(alone)),
    run([...NPX, 'doctor'], npxIn(withPlatform, { SHARPSCOPE_HOST: 'wasm', SHARPSCOPE_SANDBOX: '1' })),
  ]) {
    assert.deepEqual({ status, stdout }, { status: 1, stdout: '' });
    assert.match(stderr, /--sandbox needs the native binary.*\nnext: /);
  }
});

test('nothing that gets installed has an install script', () => {
  const { packages } = readJson(withPlatform, 'package-lock.json');
  assert.equal(packages['node_modules/sharpscope'].optionalDependencies[platformPackage], version);
  const scripted = Object.keys(packages).filter((path) => packages[path].hasInstallScript);
  assert.deepEqual(scripted, []);
});

test('the module is at most 5 MB gzipped', () => {
  const { length } = gzipSync(readFileSync(join(alone, 'node_modules/sharpscope/lib/generated/sharpscope.wasm')));
  assert.ok(length <= 5_000_000, `${length} bytes`);
});

for (const module of ['nodenext', 'preserve']) {
  test(`a consumer type-checks with --module ${module}, and its mistakes do not`, () => {
    copyFileSync(new URL('fixtures/consumer.ts', import.meta.url), join(alone, 'consumer.ts'));
    const tools = join(checkout, 'host-wasm/npm/node_modules');
    const flags = ['--noEmit', '--strict', '--target', 'es2023', '--module', module];
    const types = ['--types', 'node', '--typeRoots', join(tools, '@types')];
    const args = [join(tools, '.bin/tsc'), ...flags, ...types, 'consumer.ts'];
    assert.equal(output(args, { program: process.execPath, cwd: alone }), '');
  });
}

test('server.json describes this package', () => {
  const server = readJson(checkout, 'host-wasm/npm/server.json');
  const [{ identifier, version: packaged }] = server.packages;
  assert.deepEqual([identifier, packaged, server.version], ['sharpscope', version, version]);
  assert.ok(server.description.length <= 100, 'the registry allows 100 characters');
});
