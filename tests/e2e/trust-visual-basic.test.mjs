import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { open } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { everything, NO_FEEDS, root } from './support/trust.mjs';
import { csproj, folderWith, lines, slnx, write } from './support/workspace.mjs';

const reference = (path) => `<ProjectReference Include="../${path}" />`;
const rules = (body) =>
  lines('Public Module Rates', 'Function Price(parcel As Shop.Parcel) As Integer', body, 'End Function', 'End Module');

const hasSdk = root && existsSync(join(root, 'sdk'));

describe('the real Visual Basic compiler', needs('a .NET SDK in DOTNET_ROOT', hasSdk), () => {
  test('judges a mixed solution and a snippet, and leaves nothing behind', async (t) => {
    const folder = folderWith({
      ...NO_FEEDS,
      'All.slnx': slnx('App/App.csproj'),
      'Base/Base.csproj': csproj(),
      'Base/Parcel.cs': 'namespace Shop; public record Parcel(int Weight);',
      'My Rules/Rules.vbproj': csproj({ items: reference('Base/Base.csproj') }),
      'My Rules/Rates.vb': rules('Return parcel.weight * 2'),
      'App/App.csproj': csproj({ items: reference('My Rules/Rules.vbproj') }),
      'App/App.cs': 'class App { int Price() => Rules.Rates.Price(new Shop.Parcel(1)); }',
    });
    const before = everything(folder);
    const env = { DOTNET_ROOT: root, HOME: folderWith(), TMPDIR: folderWith(), PATH: '/usr/bin:/bin' };
    const server = await open(t, folder, { env, flags: ['--trust'] });
    const check = async (args) => (await server.call('check', args)).join('\n');
    assert.equal(
      await check(),
      'verdict : clean\ndecided by : the C# compiler, on 2 projects; the Visual Basic compiler, on 1 project',
    );
    const snippet = 'Class Till\n  Dim sum = Rates.Cost\nEnd Class';
    assert.match(await check({ project: 'Rules', snippet }), /\(snippet\) L2:13 error BC30456: 'Cost' is not a member/);
    assert.deepEqual(everything(folder), before);

    write(folder, { 'My Rules/Rates.vb': rules('\t\tReturn nowhere') });
    assert.match(await check({ project: 'Rules' }), /^verdict : errors\n.*\nMy Rules\/Rates\.vb L3:10 error BC30451/);
  });
});
