import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { doctor, output } from './support/binary.mjs';
import { machineWithDotnet } from './support/machine.mjs';
import { folderWith } from './support/workspace.mjs';

const { top, repo, env } = machineWithDotnet();

test('with a bare environment, the pinned SDK and the package folder are found', () => {
  const { installed, projects, problems } = doctor(repo, [], { env });
  assert.deepEqual(installed, {
    dotnetRoot: join(top, 'system/opt/homebrew/opt/dotnet@8/libexec'),
    sdk: '8.0.105',
    packageCache: join(top, 'home/packages'),
    frameworkAssemblies: null,
  });
  assert.deepEqual([projects[0].options.rootNamespace, problems], ['FromKit', []]);
  assert.equal(doctor(repo, ['--no-sdk'], { env }).installed.dotnetRoot, null);
});

test('what config prints finds the same without the shell that printed it', () => {
  const own = folderWith({ 'sdk/8.0.100/.version': '' });
  const shell = { ...env, DOTNET_ROOT: own, NUGET_PACKAGES: join(own, 'packages') };
  const server = JSON.parse(output(['config', 'claude', '.'], { cwd: repo, env: shell })).mcpServers.sharpscope;
  const started = JSON.parse(output(['doctor', '--json', ...server.args], { env: { ...env, ...server.env } }));
  assert.equal(started.installed.dotnetRoot, own);
  assert.deepEqual(started, doctor(repo, [], { env: shell }));
});
