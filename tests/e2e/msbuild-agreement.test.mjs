// The real MSBuild judges our evaluation of generated projects. MSBUILD_SEED and MSBUILD_PROJECTS choose others.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { compare } from '../msbuild/compare.mjs';
import { generate } from '../msbuild/generate.mjs';
import { binary, environment } from './support/binary.mjs';
import { needs } from './support/outside.mjs';
import { NO_FEEDS, root } from './support/trust.mjs';
import { folderWith } from './support/workspace.mjs';

const seed = Number(process.env.MSBUILD_SEED ?? 1);
const count = Number(process.env.MSBUILD_PROJECTS ?? 50);

test('sources, symbols, usings and options are those of MSBuild', needs('a .NET SDK in DOTNET_ROOT', root), () => {
  const folder = folderWith({ ...NO_FEEDS, ...generate(seed, count) });
  const env = environment({ DOTNET_ROOT: root, HOME: folderWith(), NUGET_PACKAGES: join(folder, 'cache') });
  const { projects, differences, errors } = compare(join(folder, 'All.slnx'), binary, env);
  assert.deepEqual({ projects, differences, errors }, { projects: count, differences: [], errors: [] });
});
