// The transcript whose workspace must first be compiled, which the portable suites cannot do.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { needsSdk } from '../e2e/support/csc.mjs';
import { buildApi, cartWorkspace } from '../e2e/support/libraries.mjs';
import { allHosts, native } from './support/hosts.mjs';
import { replay } from './support/transcript.mjs';

const transcript = new URL('../fixtures/libraries/transcript.txt', import.meta.url);

describe('compiled libraries', needsSdk(), () => {
  let root;
  before(() => {
    root = cartWorkspace();
    buildApi(join(root, 'cache'));
  });

  for (const host of allHosts()) {
    test(host.name, async (t) => {
      const server = await host.open(t, root, ['--toolsets', 'analyze']);
      const actual = await replay(readFileSync(transcript, 'utf8'), server, root);
      if (process.env.UPDATE_TRANSCRIPTS && host === native) writeFileSync(transcript, actual);
      assert.equal(actual, readFileSync(transcript, 'utf8'));
    });
  }
});
