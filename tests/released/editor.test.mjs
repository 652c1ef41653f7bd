// @ts-check
// The `editor` toolset against the record of the release, with the real fsautocomplete and Fantomas.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { run } from '../e2e/support/binary.mjs';
import { open } from '../e2e/support/client.mjs';
import { needs } from '../e2e/support/outside.mjs';
import { root as dotnetRoot, trusting } from '../e2e/support/trust.mjs';
import { assertReplays } from './support/transcripts.mjs';
import { depot } from './support/workspaces.mjs';

const tools = process.env.FSHARP_TOOLS;
const options = needs('a .NET SDK in DOTNET_ROOT, and fsautocomplete in FSHARP_TOOLS', dotnetRoot && tools);

test('transcripts/depot-editor.txt', options, async (t) => {
  const root = depot();
  const { flags, env } = trusting(['--toolsets', 'editor,workspace']);
  const server = await open(t, join(root, 'Rules/Rules.fsproj'), {
    flags,
    env: { ...env, PATH: `${tools}:${env.PATH}` },
  });
  await assertReplays('transcripts/depot-editor.txt', server, root);
});

test('FSAC_ARGS gives the language server its arguments', options, () => {
  const { flags, env } = trusting([
    '--toolsets',
    'editor',
    '-p',
    'Rules.fsproj',
    '--fsac-command',
    `${tools}/fsautocomplete`,
  ]);
  const ask = ['call', 'format_file', '{"path": "Rules.fs"}', ...flags];
  const cwd = join(depot(), 'Rules');
  assert.match(run(ask, { cwd, env: { ...env, FSAC_ARGS: '"open' } }).stderr, /unclosed quote/);
});
