import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { commit, git, NEEDS_GIT } from './support/git.mjs';
import { csproj, folderWith, lines, slnx, write } from './support/workspace.mjs';

const PRICES = lines(
  'namespace Shop;',
  'public class Prices {',
  '  public int Net(int count) => count * 2;',
  '  public int Gross(int count) => Net(count) + 1;',
  '  public int Unused() => 0;',
  '}',
  'public class Label { public override string ToString() => "label"; }',
);
const FILES = {
  'All.slnx': slnx('Shop/Shop.csproj', 'Web/Web.csproj', 'Tests/Tests.csproj'),
  'Shop/Shop.csproj': csproj(),
  'Shop/Prices.cs': PRICES,
  'Shop/rates.json': '{}\n',
  'Web/Web.csproj': csproj({
    sdk: 'Microsoft.NET.Sdk.Web',
    items: '<ProjectReference Include="../Shop/Shop.csproj" />',
  }),
  'Web/Program.cs': lines(
    'using Microsoft.AspNetCore.Builder;',
    'var app = WebApplication.Create(args);',
    'app.MapGet("/price", () => new Shop.Prices().Gross(1));',
  ),
  'Tests/Tests.csproj': csproj({
    items: '<ProjectReference Include="../Shop/Shop.csproj" /><PackageReference Include="xunit" Version="2.9.0" />',
  }),
  'Tests/PriceTests.cs': lines(
    'using Xunit;',
    'namespace Shop.Tests;',
    'public class PriceTests {',
    '  [Fact] public void Far() => Assert.Equal(3, new Prices().Gross(1));',
    '  [Fact] public void Near() => Assert.Equal(2, new Prices().Net(1));',
    '  [Fact] public void Prints() => Assert.Equal("label", $"{new Label()}");',
    '}',
  ),
};
const shop = () => commit(folderWith(FILES));
const edit = (root, old, text) => write(root, { 'Shop/Prices.cs': PRICES.replace(old, text) });
const review = (cwd, ...words) => run(['review', '--format', 'text', ...words], { cwd });

describe('the review of a change', NEEDS_GIT, () => {
  test('has what changed, the nearest tests first with their chains, endpoints and callers', async (t) => {
    const root = shop();
    const server = await open(t, root, { flags: ['--toolsets', 'lean'] });
    assert.match((await server.call('review_change'))[0], /^change : 0 declarations in 0 source files/);
    edit(root, '* 2', '* 3');
    const text = (await server.call('review_change')).join('\n');
    const filter = ['Far', 'Near'].map((name) => `FullyQualifiedName~Shop.Tests.PriceTests.${name}`).join('|');
    assert.ok(text.includes(`2 of 3 tests\nrun : dotnet test --filter "${filter}"\n`), text);
    assert.match(text, /^body : Shop\/Prices\.cs L3: public int Net\(int count\)$/m);
    assert.match(
      text,
      /^test : PriceTests\.Near > Prices\.Net\ntest : PriceTests\.Far > Prices\.Gross > Prices\.Net$/m,
    );
    assert.match(text, /^endpoint : .*GET \/price/m);
    assert.match(text, /^caller : Shop\/Prices\.cs L4: Prices\.Gross$/m);
  });

  test('chooses the tests that reach a member which only a library calls, or a file that is no code', () => {
    const root = shop();
    edit(root, '"label"', '"other"');
    assert.match(review(root).stdout, /1 of 3 tests.*test\? : PriceTests\.Prints > /s);
    write(root, { 'Shop/rates.json': '[]\n' });
    assert.match(review(root).stdout, /3 of 3 tests\nrun : dotnet test\n/);
  });

  test('chooses a test that calls the methods of a type by reflection', () => {
    const all =
      'class All { [Xunit.Fact] void Run() => System.Array.ForEach(typeof(Shop.Prices).GetMethods(), Call); }';
    const root = commit(folderWith({ ...FILES, 'Tests/All.cs': all }));
    edit(root, '=> 0', '=> 1');
    assert.match(review(root).stdout, /1 of 4 tests.*test\? : All\.Run > Prices\.Unused$/ms);
  });

  test('takes no change of comments, layout or line ends for a change of code', () => {
    const root = shop();
    write(root, { 'Shop/Prices.cs': `// Prices.\n${PRICES.replace('* 2', '*  2')}`, 'Shop/rates.json': '{}\r\n' });
    assert.match(review(root).stdout, /^change : 0 declarations.*0 of 3 tests/s);
  });

  test('names a break of the API, and fails only for a new error', () => {
    const root = shop();
    edit(root, 'public int Unused', 'internal int Unused');
    const broken = review(root);
    assert.match(broken.stdout, /^break : Shop\/Prices\.cs L5: internal int Unused\(\) is less accessible$/m);
    assert.equal(broken.status, 0);
    edit(root, 'count * 2', 'lost');
    const { status, stdout } = review(root, '--format', 'sarif');
    assert.equal(status, 1);
    assert.equal(JSON.parse(stdout).runs[0].results[0].ruleId, 'CS0103');
    assert.match(run(['review'], { cwd: root }).stdout, /^## Review of `HEAD`\n.*\n- new: `Shop\/Prices\.cs L3/s);
  });

  test('reads a range of commits from git alone, whatever the working tree has', () => {
    const root = shop();
    git(root, 'branch', 'start');
    edit(root, '+ 1', '+ 2');
    git(commit(root), 'branch', 'topic');
    git(root, 'checkout', '--quiet', 'start');
    edit(root, '=> 0', '=> 1');
    commit(root);
    rmSync(join(root, 'Tests'), { recursive: true });
    write(root, { 'Shop/Later.cs': 'class Later { }', 'Shop/More/Latest.cs': 'class Latest { }' });
    assert.match(review(root, 'start...topic').stdout, /^change : 1 declaration in 1 source file\n.*1 of 3 tests/s);
    assert.match(review(root, 'start..topic').stdout, /^change : 2 declarations/);
  });

  test('says what is wrong with a range, or that there is no repository', () => {
    assert.match(review(shop(), 'absent..').stderr, /git has no revision absent/);
    assert.match(review(folderWith(FILES)).stderr, /no git repository holds the solution/);
  });
});
