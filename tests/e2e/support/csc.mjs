import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { needs } from './outside.mjs';

const root = process.env.DOTNET_ROOT ?? '';

export const needsSdk = () => needs('a .NET SDK in DOTNET_ROOT', root && existsSync(join(root, 'sdk')));

export const sdkEnvironment = () => ({ ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' });

function newestIn(folder) {
  const names = readdirSync(folder).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return join(folder, names.at(-1) ?? '');
}

export const assembliesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.dll'))
    .map((name) => join(folder, name));

/** Those of the SDK's own version of .NET. */
export const referenceAssemblies = () =>
  assembliesIn(newestIn(join(newestIn(join(root, 'packs/Microsoft.NETCore.App.Ref')), 'ref')));

/** Compiles a library with the SDK's compiler alone, which takes a fraction of a build's time. */
export function csc(output, words, cwd) {
  mkdirSync(dirname(output), { recursive: true });
  const compiler = join(newestIn(join(root, 'sdk')), 'Roslyn/bincore/csc.dll');
  const references = referenceAssemblies().map((path) => `-reference:${path}`);
  const flags = ['-nologo', '-target:library', '-deterministic', '-warn:0', `-out:${output}`];
  const options = { cwd, env: sdkEnvironment() };
  const { status, stdout } = spawnSync(join(root, 'dotnet'), [compiler, ...flags, ...references, ...words], options);
  assert.equal(status, 0, `${stdout}`);
  return output;
}
