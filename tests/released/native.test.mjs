// @ts-check
// The native binary against the record of the release. It needs no outside program.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { output, run } from '../e2e/support/binary.mjs';
import { open } from '../e2e/support/client.mjs';
import { adapterOf } from '../e2e/support/debugger.mjs';
import { folderWith } from '../e2e/support/workspace.mjs';
import { TOOLSETS, testToolset } from './support/catalogue.mjs';
import { testCommands, testOtherFlags } from './support/command-line.mjs';
import { assertReplays, testTranscripts } from './support/transcripts.mjs';
import { assertTypedResults } from './support/typed.mjs';
import { depot } from './support/workspaces.mjs';

/** @type {import('./support/command-line.mjs').Host} */
const native = { run, serve: (t, settings) => open(t, undefined, settings) };

for (const toolset of TOOLSETS) testToolset(native, toolset);
testTranscripts((t, root, flags) => open(t, root, { flags }));
testCommands(native, 'commands/every-host.txt');
testCommands(native, 'commands/native.txt');
testOtherFlags(native);

test('call --json keeps the fields of each result', () => {
  const root = depot();
  const flags = ['--json', '--workspace', root, '--toolsets', 'browse,navigate,workspace,analyze'];
  return assertTypedResults(root, async (tool, args) => {
    return JSON.parse(output(['call', tool, JSON.stringify(args), ...flags]));
  });
});

test('transcripts/depot-commit.txt', async (t) => {
  const root = depot();
  const state = folderWith();
  const server = await open(t, root, { flags: ['--toolsets', 'all'], env: { XDG_STATE_HOME: state } });
  await assertReplays('transcripts/depot-commit.txt', server, root);
  assert.match(readFileSync(join(root, 'Web/Program.cs'), 'utf8'), /stock\.Tally\(shelf\)/);
  assert.equal(readFileSync(join(state, 'sharpscope/lock'), 'utf8'), '');
});

/** @type {(t: import('node:test').TestContext, root: string) => ReturnType<typeof open>} */
function openDebugger(t, root) {
  const NETCOREDBG_PATH = adapterOf(
    process.execPath,
    fileURLToPath(import.meta.resolve('./support/adapter.mjs')),
    root,
  );
  return open(t, root, { flags: ['--toolsets', 'debug,workspace', '--trust'], env: { NETCOREDBG_PATH } });
}

test('transcripts/depot-debug.txt', async (t) => {
  const root = depot();
  await assertReplays('transcripts/depot-debug.txt', await openDebugger(t, root), root);
});

test('index writes the file that --output names, and index.scip without it', () => {
  const cwd = depot();
  output(['index'], { cwd });
  output(['index', '--format', 'scip', '--output', 'Core/other.scip'], { cwd });
  for (const file of ['index.scip', 'Core/other.scip']) {
    assert.match(readFileSync(join(cwd, file), 'latin1'), /Core\/Stock#Count\(/);
  }
});

test('flags and variables choose the F# language server', () => {
  const cwd = join(depot(), 'Rules');
  const ask = ['call', 'format_file', '{"path": "Rules.fs"}', '-p', 'Rules.fsproj', '--toolsets', 'editor', '--trust'];
  assert.match(run([...ask, '--fsac-command', 'chosen'], { cwd }).stderr, /chosen is not on PATH/);
  for (const variable of ['SHARPSCOPE_FSAC_COMMAND', 'FSAC_COMMAND']) {
    assert.match(run(ask, { cwd, env: { [variable]: 'chosen' } }).stderr, /chosen is not on PATH/);
  }
});
