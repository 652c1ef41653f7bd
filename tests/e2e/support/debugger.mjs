import assert from 'node:assert/strict';
import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { checkout, PATIENCE_MS } from './binary.mjs';
import { open } from './client.mjs';
import { folderWith, GIT } from './workspace.mjs';

export const netcoredbg = process.env.NETCOREDBG_PATH;
export const DEBUGGING = ['--toolsets', 'debug,workspace', '--trust'];

/** Test options. No registry has netcoredbg, so CI goes without it. */
export function withNetcoredbg() {
  if (netcoredbg) return {};
  console.error('SKIPPED: the tests with the real netcoredbg need NETCOREDBG_PATH');
  return { skip: 'needs NETCOREDBG_PATH' };
}

export function copyOf(folder) {
  const root = folderWith(GIT);
  cpSync(join(checkout, folder), root, { recursive: true, filter: (path) => !/[/\\](bin|obj)$/.test(path) });
  return root;
}

/** A program that stands for netcoredbg, and drops its arguments. */
export function adapterOf(...command) {
  const script = join(
    folderWith({ adapter: `#!/bin/sh\nexec ${command.map((word) => `'${word}'`).join(' ')}\n` }),
    'adapter',
  );
  chmodSync(script, 0o755);
  return script;
}

export const onTape = (...words) => adapterOf(process.execPath, join(checkout, 'tests/e2e/support/tape.mjs'), ...words);

export function dotnetEnvironment() {
  const DOTNET_ROOT = process.env.DOTNET_ROOT ?? '';
  const quiet = { DOTNET_NOLOGO: '1', DOTNET_CLI_TELEMETRY_OPTOUT: '1', DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
  return { DOTNET_ROOT, HOME: folderWith(), PATH: '/usr/bin:/bin', ...quiet };
}

/** A server with `debug` on. `started()` gives the ids of all the processes that it has started and that still run. */
export async function debugging(scope, root, adapter, flags = []) {
  const TMPDIR = folderWith();
  const env = { ...dotnetEnvironment(), NETCOREDBG_PATH: adapter, TMPDIR };
  const server = await open(scope, root, { env, flags: [...DEBUGGING, ...flags] });
  const isOurs = (id) => id !== server.client.transport?.pid && read(id, 'environ').includes(`HOME=${env.HOME}\0`);
  return Object.assign(server, { TMPDIR, started: () => readdirSync('/proc').map(Number).filter(isOurs) });
}

function read(id, file) {
  try {
    return readFileSync(`/proc/${id}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export async function until(condition) {
  for (const end = Date.now() + PATIENCE_MS; !(await condition()); await pause(20)) {
    assert.ok(Date.now() < end, `${condition}`);
  }
}

/** All that the program prints, up to and with a match of `pattern`. */
export async function outputUntil(server, pattern) {
  let output = '';
  await until(async () => {
    output += `${await server.text('process_read_output')}\n`.replace('(no new output)\n', '');
    return pattern.test(output);
  });
  return output;
}

/** The trace's lines without their times. */
export async function events(server) {
  return (await server.text('trace_get')).split('\n').map((line) => line.replace(/^\[\+ *\d+ms\] /, ''));
}
