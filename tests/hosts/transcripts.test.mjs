import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { onlyUnix } from '../e2e/support/emulator.mjs';
import { awkwardWorkspace, unlinkedWorkspace } from './support/awkward.mjs';
import { copyOf, copyOfExample, copyOfShop } from './support/dist.mjs';
import { allHosts, native } from './support/hosts.mjs';
import { replay, toolsIn } from './support/transcript.mjs';

const ALL = ['--toolsets', 'all'];
/** With `edit` on, every answer of `navigate` has one more block. */
const READING = ['--toolsets', 'browse,navigate,workspace,analyze'];
/** A transcript's name starts with that of its workspace. */
const WORKSPACES = {
  shop: copyOfShop,
  awkward: unlinkedWorkspace,
  links: awkwardWorkspace,
  shipping: () => copyOfExample('shipping'),
  basic: () => copyOf('tests/fixtures/visual-basic'),
  razor: () => copyOf('tests/fixtures/razor'),
};

const folder = new URL('transcripts/', import.meta.url);
const files = readdirSync(folder);
const read = (file) => readFileSync(new URL(file, folder), 'utf8');
const hosts = allHosts();

for (const file of files) {
  for (const host of hosts) {
    test(`${file}: ${host.name}`, file === 'links.txt' ? onlyUnix('symbolic links') : {}, async (t) => {
      const root = WORKSPACES[/^[a-z]+/.exec(file)[0]]();
      const actual = await replay(read(file), await host.open(t, root, file.includes('edit') ? ALL : READING), root);
      if (process.env.UPDATE_TRANSCRIPTS && host === native) writeFileSync(new URL(file, folder), actual);
      assert.equal(actual, read(file));
    });
  }
}

test('every tool has a transcript', () => {
  const toolsOf = (flags) => JSON.parse(native.run(['tools', '--json', ...flags]).stdout).tools.map(({ name }) => name);
  const listed = toolsOf(ALL);
  const called = files.flatMap((file) => toolsIn(read(file)));
  // Only the native host commits, reads git or starts a language server; tests/e2e covers those.
  const nativeOnly = ['transaction_commit', 'review_change', ...toolsOf(['--toolsets', 'editor'])];
  const missing = listed.filter((name) => !called.includes(name) && !nativeOnly.includes(name));
  assert.ok(listed.length > 0);
  assert.deepEqual(missing, [], `add calls of ${missing.join(', ')} to tests/hosts/transcripts`);
});
