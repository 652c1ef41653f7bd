import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { constants, cpSync, existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { checkout, output } from './support/binary.mjs';
import { typesIn } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { appWith, folderWith } from './support/workspace.mjs';

const options = needs(
  'cargo and a git checkout',
  existsSync(join(checkout, '.git')) && spawnSync('cargo', ['--version']).status === 0,
);

// Kept between runs, but apart from the main build: cargo would mistake the work tree's crates for the commit's.
const targetDir = resolve(checkout, process.env.CARGO_TARGET_DIR ?? 'target', 'install');

/** Starts from the third-party crates that the main build has compiled. Cargo takes those that fit. */
function borrowDependencies() {
  const how = { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };
  // Fingerprints first: cargo writes them last, so each one that is copied stands for a finished crate.
  for (const folder of ['.fingerprint', 'build', 'deps']) {
    const source = join(targetDir, '../debug', folder);
    const names = existsSync(source) ? readdirSync(source) : [];
    for (const name of names.filter((name) => !/^(lib)?(sharpscope|xtask)|\.o$/.test(name))) {
      try {
        cpSync(join(source, name), join(targetDir, 'debug', folder, name), how);
      } catch (error) {
        // A build that runs meanwhile removes its temporary files.
        if (error.code !== 'ENOENT') throw error;
      }
    }
  }
}

function cargo(...args) {
  const { status, stderr } = spawnSync('cargo', [...args, '--target-dir', targetDir], {
    cwd: checkout,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stderr);
  return stderr;
}

test('cargo install of the last commit gives a binary that works outside the checkout', options, async (t) => {
  const prefix = folderWith();
  // Cargo takes files from git to be unchanging, so it would install what an earlier commit left here.
  if (existsSync(targetDir))
    cargo('clean', '--package=sharpscope', '--package=sharpscope-core', '--package=sharpscope-hosting');
  else borrowDependencies();
  const log = cargo(
    'install',
    '--git',
    pathToFileURL(checkout).href,
    'sharpscope',
    '--locked',
    '--debug',
    '--root',
    prefix,
    '--color',
    'never',
  );
  assert.match(log, /Compiling sharpscope-core /);

  const program = join(prefix, 'bin/sharpscope');
  const cwd = appWith({ 'A.cs': 'class A { }' });
  assert.deepEqual(await typesIn(t, undefined, { program, cwd }), ['A.cs L1-1: class A']);
  assert.equal(JSON.parse(output(['config', 'claude'], { program, cwd })).mcpServers.sharpscope.command, program);
});
