import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { everything, NO_FEEDS, root } from './support/trust.mjs';
import { csproj, folderWith, lines, slnx, write } from './support/workspace.mjs';

const compiling = (...files) => files.map((file) => `<Compile Include="${file}" />`).join('');
const reference = (path) => `<ProjectReference Include="../${path}" />`;

// With an empty home, FSharp.Core can come only from the SDK.
const env = { DOTNET_ROOT: root, HOME: folderWith(), TMPDIR: folderWith(), PATH: '/usr/bin:/bin' };
const trusting = (...flags) => ({ env, flags: ['--trust', ...flags] });

test('on the command line a syntax error fails, also as SARIF, and a likely one does not', () => {
  const folder = folderWith({
    'Lib.fsproj': csproj({ items: compiling('A.fs', 'B.fs') }),
    'A.fs': 'module A\nlet a = B.b',
    'B.fs': 'module B\nlet b = 1',
  });
  assert.equal(run(['check'], { cwd: folder }).status, 0);
  assert.match(
    run(['check', '--severity', 'warning'], { cwd: folder }).stdout,
    /A\.fs L2:9 warning FS0039.*\n.*move B/,
  );
  write(folder, { 'B.fs': 'module B\nlet b = (1' });
  const { status, stdout } = run(['check', '--format', 'sarif'], { cwd: folder });
  assert.equal(status, 1);
  const [{ ruleId, locations }, ...others] = JSON.parse(stdout).runs[0].results;
  assert.deepEqual(
    [ruleId, locations[0].physicalLocation.region, others],
    ['FS0583', { startLine: 2, startColumn: 9 }, []],
  );
});

test('a preview lists what the transaction adds to F#, and not what was there', async (t) => {
  const folder = folderWith({
    'Lib.fsproj': csproj({ items: compiling('A.fs', 'B.fs', 'C.fs') }),
    'A.fs': 'module A\nlet old = C.c\nlet a = 1',
    'B.fs': 'module B\nlet b = 2',
    'C.fs': 'module C\nlet c = 3',
  });
  const server = await open(t, folder, { flags: ['--toolsets', 'all'] });
  await server.call('transaction_start');
  await server.call('edit_file', { path: 'A.fs', action: 'replace_text', oldText: '= 1', content: '= B.b' });
  await server.call('edit_file', { path: 'B.fs', action: 'replace_text', oldText: '= 2', content: '= [ 2' });
  const added = (await server.call('transaction_preview')).join('\n').match(/^\S+ L\d+:\d+ \w+ \w+/gm);
  assert.deepEqual(added, ['A.fs L3:9 warning FS0039', 'B.fs L2:9 error FS0598']);
});

test('with --trust and no SDK a snippet alone is not clean', async (t) => {
  const server = await open(t, folderWith({ 'App.csproj': csproj(), 'A.cs': '' }), { flags: ['--trust'] });
  const answer = await server.call('check', { snippet: 'let a = 1', language: 'fsharp' });
  assert.match(answer.join('\n'), /^verdict : unknown\n.*\n.*\(snippet\): no \.NET SDK/);
});

describe('the real F# compiler', needs('a .NET SDK in DOTNET_ROOT', root && existsSync(join(root, 'sdk'))), () => {
  test('judges a mixed solution and snippets, explains unknown names, and leaves nothing behind', async (t) => {
    const rules = 'module Shop.Rules\nlet price (parcel: Parcel) = parcel.Weight * 2';
    const folder = folderWith({
      ...NO_FEEDS,
      'All.slnx': slnx('Base/Base.csproj', 'My Rules/Rules.fsproj', 'App/App.csproj'),
      'Base/Base.csproj': csproj(),
      'Base/Parcel.cs': 'namespace Shop; public record Parcel(int Weight);',
      'My Rules/Rules.fsproj': csproj({
        properties: '<GenerateDocumentationFile>true</GenerateDocumentationFile><OtherFlags>--sig:api.fsi</OtherFlags>',
        items: compiling('Tax.fs', 'Rules.fs', 'Late.fs') + reference('Base/Base.csproj'),
      }),
      'My Rules/Tax.fs': 'module Shop.Tax\nlet rate = 1\ntype System.String with\n    member _.Shout = 1',
      'My Rules/Rules.fs': rules,
      'My Rules/Late.fs': 'module Shop.Late\nlet fee = 1',
      'App/App.csproj': csproj({ items: reference('My Rules/Rules.fsproj') }),
      'App/App.cs': 'class App { int Price() => Shop.Rules.price(new Shop.Parcel(1)); }',
    });
    const before = everything(folder);
    const server = await open(t, folder, trusting());
    const check = async (args) => (await server.call('check', args)).join('\n');
    assert.equal(
      await check(),
      'verdict : clean\ndecided by : the C# compiler, on 2 projects; the F# compiler, on 1 project',
    );
    assert.match(
      await check({ project: 'Rules', snippet: 'Shop.Rules.price (Shop.Parcel 1) |> ignore' }),
      /^.*clean\n.*$/,
    );
    assert.match(
      await check({ project: 'Rules', snippet: 'let a: string = 1\nlet b = fee' }),
      /\(snippet\) L1:17 error FS0001: .* type 'string' but here has type 'int'\n.*FS0039.*\n {2}fix: add open Shop\.Late$/,
    );
    assert.match(await check({ project: 'App', snippet: 'System.Console.Write(Shop.Late.fee);' }), /^.*clean\n.*$/);

    const uses = ['Late.fee', 'rate', 'StringBuilder()', 'below', '"é".Shout', 'nowhere', 'String.IsNullOrEmpty ""'];
    write(folder, {
      'My Rules/Rules.fs': lines(rules, ...uses.map((use, at) => `let v${at} = ${use}`), 'let below = 1'),
    });
    const answer = await check({ path: 'My Rules/Rules.fs' });
    assert.deepEqual(answer.match(/L\d+:\d+ error \w+|(?<=fix: ).*/g), [
      'L3:10 error FS0039',
      'Late is declared in Late.fs, which is compiled later: move Late.fs above Rules.fs in the project file',
      'L4:10 error FS0039',
      'add open Shop.Tax',
      'L5:10 error FS0039',
      'add open System.Text',
      'L6:10 error FS0039',
      'below is declared later in this file, at L10: move it above this use',
      'L7:14 error FS0039',
      'add open Shop.Tax',
      'L8:10 error FS0039',
      'L9:17 error FS0039',
      'add open System',
    ]);
    assert.match(await check({ project: 'App' }), /^verdict : unknown\n.*\n.*references Rules, which does not compile/);

    write(folder, { 'My Rules/Rules.fs': rules.replace('price', 'cost') });
    assert.match(await check({ project: 'App' }), /^verdict : errors\n.*\nApp\/App\.cs L1:39 error CS0117/);
    assert.deepEqual(everything(folder), before);
  });

  test('judges a snippet that has no project', async (t) => {
    const server = await open(t, folderWith({ 'App.csproj': csproj(), 'A.cs': 'broken' }), trusting());
    const check = async (snippet) => (await server.call('check', { snippet, language: 'fsharp' })).join('\n');
    assert.equal(
      await check('let a = List.sum [ 1 ]'),
      'verdict : clean\ndecided by : the F# compiler, on the snippet alone',
    );
    assert.match(
      await check('module M\nlet a = Regex "a"'),
      /L2:9 error FS0039.*\n.*add open System\.Text\.RegularExpressions$/,
    );
  });

  test('runs anew each time, and sees staged files in their order and their folder', async (t) => {
    const folder = folderWith({
      ...NO_FEEDS,
      // Like a type provider, this makes the compiler read a file that we do not know of.
      'Lib.fsproj': csproj({
        properties: '<OtherFlags>@more.rsp</OtherFlags>',
        items: compiling('Parts/*.fs', 'Last.fs'),
      }),
      'more.rsp': '--define:SOUND',
      'Parts/A.fs': 'module A\n#if !SOUND\nlet a: int = ""\n#endif',
      'Last.fs': 'module Last\nlet last = 1',
    });
    const server = await open(t, folder, trusting('--toolsets', 'all'));
    const check = async () => (await server.call('check')).slice(0, -1).join('\n');
    assert.match(await check(), /^verdict : clean/);
    write(folder, { 'more.rsp': '--define:OTHER' });
    assert.match(await check(), /^verdict : errors\n.*\nParts\/A\.fs L3:14 error FS0001/);
    write(folder, { 'more.rsp': '--define:SOUND' });

    await server.call('transaction_start');
    const content = 'module B\n[<System.Obsolete(__SOURCE_DIRECTORY__)>]\nlet b = 1';
    await server.call('edit_file', { path: 'Parts/B.fs', action: 'create', content });
    await server.call('edit_file', { path: 'Last.fs', action: 'replace_text', oldText: '= 1', content: '= B.b' });
    const staged = await check();
    assert.match(staged, /^verdict : clean\n.*\nLast\.fs L2:12 warning FS0044[^\n]*$/);
    assert.ok(staged.endsWith(` ${join(folder, 'Parts')}`), staged);
  });
});
