// @ts-check
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { replay } from '../../hosts/support/transcript.mjs';
import { assertTranscript, recorded } from './record.mjs';
import { WORKSPACES } from './workspaces.mjs';

/** @typedef {(scope: import('node:test').TestContext, root: string, flags: string[]) => Promise<unknown>} Open */

export const TRANSCRIPTS = readdirSync(new URL('../transcripts', import.meta.url)).map((name) => `transcripts/${name}`);

/** These need what only the native host has: a disk to write to, a debugger and a language server. */
const NATIVE_ONLY = /-(commit|debug|editor)\.txt$/;

/**
 * Declares a test of each transcript that every host can give.
 * @param {Open} open
 */
export function testTranscripts(open) {
  for (const file of TRANSCRIPTS.filter((name) => !NATIVE_ONLY.test(name))) {
    test(file, async (t) => {
      const workspace = /** @type {keyof typeof WORKSPACES} */ (file.split(/[/.-]/)[1]);
      const root = WORKSPACES[workspace]();
      // With `edit` on, every answer of `navigate` has one more block.
      const toolsets = file.includes('edit') ? 'all' : 'browse,navigate,workspace,analyze';
      await assertReplays(file, await open(t, root, ['--toolsets', toolsets]), root);
    });
  }
}

/** @type {(file: string, server: unknown, root: string) => Promise<void>} */
export async function assertReplays(file, server, root) {
  // The pretended debug adapter is asked to attach to this very process, and leaves it alone.
  const id = `"${process.pid}"`;
  const actual = await replay(recorded(file).replace('"$PROCESS"', id), server, root);
  const answers = actual.replace(id, () => '"$PROCESS"').replaceAll(`process ${process.pid}`, () => 'process $PROCESS');
  assertTranscript(file, answers);
}
