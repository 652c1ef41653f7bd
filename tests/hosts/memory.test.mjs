import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csproj, manyTypes } from '../e2e/support/workspace.mjs';
import { importInstalled } from './support/dist.mjs';

const { openWorkspace } = await importInstalled();

const [WARM_UP, ROUNDS] = [200, 1000];
/** Memory grows in steps of 32 MB or more. Leaking this once a round would take two. */
const PADDING = 'x'.repeat(80_000);

const MEMBERS = {
  'new text': (round) => `/// ${round}${PADDING}\n`,
  'new names': (round) => `int F${round}${PADDING}; `,
};

for (const [what, member] of Object.entries(MEMBERS)) {
  test(`memory has stopped growing after 1,000 queries and updates with ${what}`, async () => {
    const workspace = await openWorkspace({ files: { 'App.csproj': csproj(), ...manyTypes(1000) } });
    let settled;
    for (let round = 1; round <= ROUNDS; round++) {
      const typeDeclaration = `class C${round}`;
      // Every other round replaces a file; the rest add one and remove one.
      workspace.updateFile(`R${round >> 1}.cs`, `${typeDeclaration} {\n${member(round)}int M() => ${round}; }`);
      workspace.removeFile(`R${(round >> 1) - 1}.cs`);
      const { entries } = await workspace.call('get_method', { typeDeclaration, methodDeclaration: 'M()' });
      assert.match(entries[0].body, new RegExp(`^${round}\\b`));
      assert.equal((await workspace.callText('list_classes_in_namespace', { limit: 0 })).length, 1001);
      if (round === WARM_UP) settled = workspace.memoryBytes;
    }
    assert.ok(settled > 0);
    assert.equal(workspace.memoryBytes, settled);
  });
}
