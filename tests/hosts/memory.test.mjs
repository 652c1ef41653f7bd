import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csproj, manyTypes } from '../e2e/support/workspace.mjs';
import { importInstalled } from './support/dist.mjs';

const { openWorkspace } = await importInstalled();

const [WARM_UP, ROUNDS] = [200, 1000];
/** Memory grows in steps of 32 MB or more. Leaking this once a round would take two. */
const PADDING = 'x'.repeat(80_000);

/** The memory's size after each round. */
async function sizesWith(member) {
  const files = { 'App.csproj': csproj(), 'sub/Empty.cs': '', ...manyTypes(1000) };
  const workspace = await openWorkspace({ files });
  const sizes = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const typeDeclaration = `class C${round}`;
    // Every other round replaces a file; the rest add one and remove one.
    workspace.updateFile(`R${round >> 1}.cs`, `${typeDeclaration} {\n${member(round)}int M() => ${round}; }`);
    workspace.removeFile(`R${(round >> 1) - 1}.cs`);
    const { entries } = await workspace.call('get_method', { typeDeclaration, methodDeclaration: 'M()' });
    assert.match(entries[0].body, new RegExp(`^${round}\\b`));
    assert.equal((await workspace.callText('list_classes_in_namespace', { limit: 0 })).length, 1001);
    if (round === 1) await workspace.call('set_resolve_base_path', { basePath: 'sub' });
    sizes.push(workspace.memoryBytes);
  }
  assert.equal(workspace.baseDirectory, '/sub');
  assert.ok(sizes[0] > 0);
  return sizes;
}

test('memory has stopped growing after 1,000 queries and updates with new text', async () => {
  const sizes = await sizesWith((round) => `/// ${round}${PADDING}\n`);
  assert.equal(sizes.at(-1), sizes[WARM_UP - 1]);
});

test('memory stays under 128 MB through 1,000 queries and updates with 240 MB of new names', async () => {
  const largest = Math.max(...(await sizesWith((round) => `int F${round}${PADDING.repeat(3)}; `)));
  assert.ok(largest < 128 << 20, `${largest} bytes`);
});
