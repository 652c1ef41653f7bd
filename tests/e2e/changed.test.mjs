import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { open } from './support/client.mjs';
import { commit, NEEDS_GIT } from './support/git.mjs';
import { appWith, csproj, lines, write } from './support/workspace.mjs';

const STOCK = 'public class Stock { public int Count(int shelf) => shelf; }\n';
const SHOP = 'public class Shop { public int Total(Stock stock) => stock.Count(1); }\n';

async function changes(t, folder) {
  const server = await open(t, folder);
  return async (more = {}) => (await server.call('check', { changed: true, ...more })).join('\n');
}

describe('check with changed', NEEDS_GIT, () => {
  test('follows a declaration into files that did not change', async (t) => {
    const folder = commit(appWith({ 'Stock.cs': STOCK, 'Shop.cs': SHOP }));
    const check = await changes(t, folder);
    assert.match(await check(), /^verdict : clean\n.*0 files changed since HEAD/);
    write(folder, { 'Stock.cs': STOCK.replace('int shelf', 'int shelf, int row') });
    assert.match(await check(), /^verdict : errors\n.*1 file changed since HEAD\nShop\.cs L1:\d+ error CS7036[^\n]*$/);
    rmSync(join(folder, 'Stock.cs'));
    assert.match(await check(), /\nShop\.cs L1:\d+ error CS0246/);
  });

  test('leaves out what the revision has too, and does not call that clean', async (t) => {
    const old = 'class Old { int M() => lost; }\n';
    const folder = commit(appWith({ 'Old.cs': old }));
    const check = await changes(t, folder);
    write(folder, { 'Old.cs': `// Moved down.\n${old}` });
    assert.match(await check(), /^verdict : unknown\n.*(\n\.\.\..*)+not shown: 1 error that HEAD has too\]$/);
    write(folder, { 'New.cs': 'class New { int M() => gone; }\n' });
    assert.match(await check(), /^verdict : errors\n.*\nNew\.cs L1:\d+ error CS0103[^\n]*\n\.\.\./);
    commit(folder);
    assert.doesNotMatch(await check(), /New\.cs/);
    assert.match(await check({ since: 'HEAD~1' }), /New\.cs L1/);
  });

  test('shows a doubt that the edit added, where a package is missing', async (t) => {
    const using = (statement) =>
      lines('using Lost;', `class A { void M(string text, int? count) { text.Shout(); ${statement} } }`);
    const folder = commit(
      appWith({ 'A.cs': using('') }, csproj({ items: '<PackageReference Include="Lost" Version="1" />' })),
    );
    const check = await changes(t, folder);
    write(folder, { 'A.cs': using('text.Shout();') });
    assert.doesNotMatch(await check(), /A\.cs L/);
    write(folder, { 'A.cs': using('text.Trimm();') });
    assert.match(await check(), /^verdict : unknown\n.*\nA\.cs L2:\d+ warning CS1061: likely: /);
    write(folder, { 'A.cs': using('int sure = count;') });
    assert.match(await check(), /^verdict : errors\n.*\nA\.cs L2:\d+ error CS0266/);
  });

  test('takes no other ends of lines for a change', async (t) => {
    const folder = commit(appWith({ 'Stock.cs': STOCK }));
    write(folder, { 'Stock.cs': `\uFEFF${STOCK.replace('\n', '\r\n')}` });
    assert.match(await (await changes(t, folder))(), /0 files changed/);
  });

  test('names a revision that does not exist, and a folder that is in no repository', async (t) => {
    const server = await open(t, commit(appWith({ 'Stock.cs': STOCK })));
    assert.match(await server.error('not_found', 'check', { since: 'absent' }), /git has no revision absent/);
    const bare = await open(t, appWith({ 'Stock.cs': STOCK }));
    assert.match(await bare.error('not_found', 'check', { changed: true }), /no git repository holds the solution/);
  });
});
