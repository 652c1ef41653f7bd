import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertProblem, doctor, projectIn } from './support/binary.mjs';
import { assertSameItems, open, typesIn } from './support/client.mjs';
import { asServerHas } from './support/emulator.mjs';
import { appWith, csproj, folderWith, referencing, sln, slnx } from './support/workspace.mjs';

const root = folderWith({
  'Old.sln': sln('A\\A.csproj', 'B\\B.csproj', 'C\\C.csproj'),
  'New.slnx':
    '<Solution><Folder Name="/src/"><Project Path="A/A.csproj" /><Project Path="B\\B.csproj" /></Folder><Project Path="C/C.csproj" /></Solution>',
  'Part.slnf': JSON.stringify({ solution: { path: 'Old.sln', projects: ['A\\A.csproj'] } }),
  'A/A.csproj': csproj(),
  'A/A.cs': 'class A { }',
  'B/B.csproj': referencing('A'),
  'B/B.cs': 'class B { }',
  'C/C.csproj': referencing('B'),
  'C/C.cs': 'class C { }',
});
const ALL = ['A/A.cs L1-1: class A', 'B/B.cs L1-1: class B', 'C/C.cs L1-1: class C'];

for (const [file, expected] of [
  ['Old.sln', ALL],
  ['New.slnx', ALL],
  ['Part.slnf', ALL.slice(0, 1)],
  ['B/B.csproj', ['../A/A.cs L1-1: class A', 'B.cs L1-1: class B']],
]) {
  test(`${file} opens with its projects and no problem`, async (t) => {
    assert.deepEqual(await typesIn(t, join(root, file)), expected);
    const report = doctor(join(root, file));
    assert.deepEqual([report.solution, report.problems], [asServerHas(join(root, file)), []]);
  });
}

test('project references are transitive', () => {
  const report = doctor(join(root, 'Old.sln'));
  assertSameItems(projectIn(report, 'C').references, ['A', 'B']);
  assert.deepEqual(projectIn(report, 'A').references, []);
});

test('a cycle of project references ends', async (t) => {
  const cycle = folderWith({
    'A/A.csproj': referencing('B', 'A'),
    'A/A.cs': 'class A { }',
    'B/B.csproj': referencing('A'),
    'B/B.cs': 'class B { }',
  });
  assert.deepEqual(await typesIn(t, cycle), ALL.slice(0, 2));
});

test('a folder with no project file is read as sources', async (t) => {
  const loose = folderWith({ 'x/A.cs': 'class A { }', 'obj/G.cs': 'class G { }' });
  assert.deepEqual(await typesIn(t, loose), ['x/A.cs L1-1: class A']);
});

test('.asmdef files give the assemblies of a Unity folder', () => {
  const report = doctor(
    folderWith({
      'Runtime/Game.asmdef': '{ "name": "Game" }',
      'Runtime/Game.asmdef.meta': 'fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\n',
      'Runtime/Player.cs': 'public class Player { }',
      'Runtime/Editor/Tools.asmdef': '{ "name": "Game.Editor", "references": ["Game"] }',
      'Runtime/Editor/Window.cs': 'class Window { }',
      'Tests/Tests.asmdef': '{ "name": "Tests", "references": ["GUID:0123456789abcdef0123456789abcdef"] }',
      'Tests/Test.cs': 'class Test { }',
    }),
  );
  assert.deepEqual(projectIn(report, 'Game').files, ['Runtime/Player.cs']);
  assert.deepEqual(projectIn(report, 'Game.Editor').files, ['Runtime/Editor/Window.cs']);
  assert.deepEqual(projectIn(report, 'Game.Editor').references, ['Game']);
  assert.deepEqual(projectIn(report, 'Tests').references, ['Game']);
});

test('partial types never merge across projects', async (t) => {
  const twins = folderWith({
    'A/A.csproj': csproj(),
    'A/P.cs': 'partial class P { }',
    'B/B.csproj': referencing('A'),
    'B/P.cs': 'partial class P { }',
  });
  assert.deepEqual(await typesIn(t, twins), ['A/P.cs L1-1: partial class P', 'B/P.cs L1-1: partial class P']);
});

test('InternalsVisibleTo decides which of two internal types is meant', async (t) => {
  const friends = folderWith({
    'A/A.csproj': csproj({ items: '<InternalsVisibleTo Include="C" />' }),
    'A/T.cs': 'class T { }',
    'B/B.csproj': csproj(),
    'B/T.cs': 'class T { }',
    'C/C.csproj': referencing('B', 'A'),
    'C/D.cs': 'class D : T { }',
  });
  assert.deepEqual(projectIn(doctor(friends), 'A').friends, ['C']);
  assert.deepEqual(await (await open(t, friends)).call('find_inheritance', { typeDeclaration: 'class T' }), [
    'A/T.cs L1-1: class T',
    '\t-C/D.cs L1-1: class D : T',
    'B/T.cs L1-1: class T',
  ]);
});

test('backslashes and wrong letter case work, and answers use the case on disk', async (t) => {
  const items = '<ProjectReference Include="..\\LIB\\lib.CSPROJ" /><Compile Include="..\\shared\\LINK.cs" />';
  const sloppy = folderWith({
    'All.sln': sln('SRC\\app\\APP.csproj'),
    'src/App/App.csproj': csproj({ items, rest: '<Import Project="..\\SHARED\\common.PROPS" />' }),
    'src/Lib/Lib.csproj': csproj(),
    'src/Lib/L.cs': 'class L { }',
    'src/Shared/Link.cs': 'class Link { }',
    'src/Shared/Common.props': '<Project />',
  });
  assert.deepEqual(await typesIn(t, sloppy), ['src/Lib/L.cs L1-1: class L', 'src/Shared/Link.cs L1-1: class Link']);
  assert.deepEqual(doctor(sloppy).problems, []);
});

for (const [what, files, problem] of [
  ['a missing SDK', { 'A/A.csproj': csproj({ sdk: 'Acme.Sdk/1.0.0' }) }, /^warning .*Acme\.Sdk/m],
  [
    'a missing import',
    { 'A/A.csproj': csproj({ rest: '<Import Project="gone.props" />' }) },
    /^warning .*gone\.props/m,
  ],
  ['a missing project', { 'All.slnx': slnx('Gone/Gone.csproj', 'A/A.csproj') }, /Gone\.csproj/],
  ['a missing referenced project', { 'A/A.csproj': referencing('Gone') }, /Gone\.csproj/],
  ['a pin on an absent SDK', { 'global.json': '{ "sdk": { "version": "99.0.100" } }' }, /^warning .*99\.0\.100/m],
  [
    'a project in another language',
    { 'All.slnx': slnx('V/V.xsproj', 'A/A.csproj'), 'V/V.xsproj': csproj() },
    /^projectSkipped V\/V\.xsproj: ./m,
  ],
  [
    'a broken project',
    { 'All.slnx': slnx('X/X.csproj', 'A/A.csproj'), 'X/X.csproj': '<Project' },
    /^projectFailed X\/X\.csproj: ./m,
  ],
  ['a broken Directory.Build.props', { 'Directory.Build.props': '<Project' }, /Directory\.Build\.props/],
]) {
  test(`${what} is reported, and the rest loads`, async (t) => {
    const partly = folderWith({
      'All.slnx': slnx('A/A.csproj'),
      'A/A.csproj': csproj(),
      'A/A.cs': 'class A { }',
      ...files,
    });
    assertProblem(doctor(partly), problem);
    assert.equal((await (await open(t, partly)).types())[0], ALL[0]);
  });
}

test('opening a project runs none of it and writes nothing', async (t) => {
  const rest = `<Target Name="Mark" BeforeTargets="Build;CoreCompile"><Touch Files="ran" AlwaysCreate="true" /></Target>
    <PropertyGroup><X>$([System.IO.File]::WriteAllText('$(MSBuildProjectDirectory)/ran', 'x'))</X></PropertyGroup>`;
  const app = appWith({ 'A.cs': 'class A { }' }, csproj({ rest }));
  assert.deepEqual(await typesIn(t, app), ['A.cs L1-1: class A']);
  assert.ok(!existsSync(join(app, 'ran')));
  assertSameItems(readdirSync(app), ['A.cs', 'App.csproj']);
});
