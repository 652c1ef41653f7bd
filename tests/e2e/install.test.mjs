import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { checkout, output } from './support/binary.mjs';
import { typesIn } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { appWith, folderWith } from './support/workspace.mjs';

const ready = existsSync(join(checkout, '.git')) && spawnSync('cargo', ['--version']).status === 0;

test(
  'cargo install of the last commit gives a binary that works outside the checkout',
  needs('cargo and a git checkout', ready),
  async (t) => {
    const prefix = folderWith();
    const args = [
      'install',
      '--git',
      pathToFileURL(checkout).href,
      'sharpscope',
      '--locked',
      '--debug',
      '--root',
      prefix,
    ];
    // Reuses the compiled dependencies, yet leaves alone the binary that the other suites are running.
    const env = {
      ...process.env,
      CARGO_BUILD_BUILD_DIR: resolve(checkout, process.env.CARGO_TARGET_DIR ?? 'target'),
      CARGO_TARGET_DIR: join(prefix, 'target'),
    };
    const { status, stderr } = spawnSync('cargo', args, { cwd: checkout, env, encoding: 'utf8' });
    assert.equal(status, 0, stderr);

    const program = join(prefix, 'bin/sharpscope');
    const cwd = appWith({ 'A.cs': 'class A { }' });
    assert.deepEqual(await typesIn(t, undefined, { program, cwd }), ['A.cs L1-1: class A']);
    assert.equal(JSON.parse(output(['config', 'claude'], { program, cwd })).mcpServers.sharpscope.command, program);
  },
);
