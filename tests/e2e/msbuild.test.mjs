import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { doctor, projectIn } from './support/binary.mjs';
import { assertSameItems } from './support/client.mjs';
import { appWith, csproj, define, folderWith, props } from './support/workspace.mjs';

const app = (root, flags, options) => projectIn(doctor(root, flags, options), 'App');
/** The symbols that a test defined; they all start with `X_`. */
const marks = (project) => project.defines.filter((symbol) => symbol.startsWith('X_')).sort();

test('default globs take all sources but those in bin, obj and dot-folders', () => {
  const files = ['A.cs', 'deep/er/B.cs', 'bin/D.cs', 'obj/E.cs', '.hidden/F.cs', 'G.txt'];
  const root = appWith(Object.fromEntries(files.map((file) => [file, ''])));
  assertSameItems(app(root).files, files.slice(0, 2));
});

test('Compile items include, exclude, remove and link', () => {
  const items = `<Compile Remove="Old/**;*.Draft.cs" /><Compile Include="Old/Kept.cs" />
    <Compile Include="../Shared/**/*.cs" Exclude="../Shared/Sub/No?.cs" Link="Shared/%(Filename).cs" />`;
  const kept = ['App/A.cs', 'App/Old/Kept.cs', 'Shared/S.cs', 'Shared/Sub/Yes.cs'];
  const dropped = ['App/A.Draft.cs', 'App/Old/Gone.cs', 'Shared/Sub/No1.cs'];
  const root = folderWith({
    'App/App.csproj': csproj({ items }),
    ...Object.fromEntries([...kept, ...dropped].map((file) => [file, ''])),
  });
  assertSameItems(app(join(root, 'App/App.csproj')).files, [
    'A.cs',
    'Old/Kept.cs',
    '../Shared/S.cs',
    '../Shared/Sub/Yes.cs',
  ]);
});

test('EnableDefaultCompileItems switches the globs off', () => {
  const project = csproj({
    properties: '<EnableDefaultCompileItems>false</EnableDefaultCompileItems>',
    items: '<Compile Include="A.cs" />',
  });
  assert.deepEqual(app(appWith({ 'A.cs': '', 'B.cs': '' }, project)).files, ['A.cs']);
});

test('an old-style project has only the files it names, with those of a shared project', () => {
  const xmlns = 'xmlns="http://schemas.microsoft.com/developer/msbuild/2003"';
  const project = `<?xml version="1.0" encoding="utf-8"?><Project ToolsVersion="15.0" ${xmlns}>
    <PropertyGroup><Configuration Condition=" '$(Configuration)' == '' ">Debug</Configuration>
      <Platform Condition=" '$(Platform)' == '' ">AnyCPU</Platform><AssemblyName>Legacy</AssemblyName>
      <TargetFrameworkVersion>v4.7.2</TargetFrameworkVersion></PropertyGroup>
    <PropertyGroup Condition=" '$(Configuration)|$(Platform)' == 'Debug|AnyCPU' "><DefineConstants>DEBUG;X_OLD</DefineConstants></PropertyGroup>
    <ItemGroup><Compile Include="Code\\A.cs" /></ItemGroup>
    <Import Project="Shared\\Shared.projitems" Label="Shared" />
    <Import Project="$(MSBuildToolsPath)\\Microsoft.CSharp.targets" /></Project>`;
  const shared = `<Project ${xmlns}><ItemGroup><Compile Include="$(MSBuildThisFileDirectory)S.cs" /></ItemGroup></Project>`;
  const report = doctor(
    appWith({ 'Code/A.cs': '', 'Stray.cs': '', 'Shared/S.cs': '', 'Shared/Shared.projitems': shared }, project),
  );
  const { assembly, framework, files, defines } = report.projects[0];
  assert.deepEqual([assembly, framework, report.problems], ['Legacy', 'net472', []]);
  assertSameItems(files, ['Code/A.cs', 'Shared/S.cs']);
  assertSameItems(defines, ['DEBUG', 'X_OLD']);
});

test('the nearest Directory.Build.props comes before the project, and .targets after it', () => {
  const chain = `<Import Project="$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))" />`;
  const root = folderWith({
    'Directory.Build.props': props('<Top>TOP</Top>'),
    'Directory.Build.targets': props(define('X_$(Stage)')),
    'src/Directory.Build.props': props('<Stage>PROPS</Stage>', chain),
    'src/App/App.csproj': csproj({ properties: `${define('X_$(Stage);X_$(Top)')}<Stage>PROJECT</Stage>` }),
  });
  assert.deepEqual(marks(app(root)), ['X_PROJECT', 'X_PROPS', 'X_TOP']);
});

test('Directory.Packages.props gives package versions', () => {
  const central = props(
    '<ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally>',
    '<ItemGroup><PackageVersion Include="One" Version="1.2.3" /><PackageVersion Include="Unused" Version="9.0" /></ItemGroup>',
  );
  const items = '<PackageReference Include="One" /><PackageReference Include="Two" VersionOverride="2.0.0" />';
  assert.deepEqual(app(appWith({ 'Directory.Packages.props': central }, csproj({ items }))).packages, [
    { name: 'One', version: '1.2.3' },
    { name: 'Two', version: '2.0.0' },
  ]);
});

test('Choose takes the first true branch, and Import takes wildcards and conditions', () => {
  const group = (symbol) => `<PropertyGroup>${define(symbol)}</PropertyGroup>`;
  const rest = `<Choose><When Condition="false">${group('X_NO')}</When><When Condition="true">${group('X_FIRST')}</When>
    <When Condition="true">${group('X_SECOND')}</When><Otherwise>${group('X_ELSE')}</Otherwise></Choose>
    <Import Project="build/*.props" /><Import Project="gone.props" Condition="Exists('gone.props')" />`;
  const report = doctor(
    appWith({ 'build/a.props': props(define('X_A')), 'build/b.props': props(define('X_B')) }, csproj({ rest })),
  );
  assert.deepEqual([marks(report.projects[0]), report.problems], [['X_A', 'X_B', 'X_FIRST'], []]);
});

for (const condition of [
  "'$(configuration)' == 'DEBUG' and !('a' == 'b' or false)",
  "'$(Unset)' == '' Or 'a' == 'b' And false",
  "10 &gt; 9 and '1.10.0' &gt;= '1.9.0'",
  "Exists('App.csproj') and HasTrailingSlash('$(MSBuildThisFileDirectory)')",
  "$(TargetFramework.StartsWith('net1')) and $(MSBuildProjectName.EndsWith('pp'))",
  "'$(MSBuildProjectName.Replace('A', 'O').ToUpperInvariant().Substring(0, 2))' == 'OP'",
  "$([MSBuild]::IsTargetFrameworkCompatible('$(TargetFramework)', 'netstandard2.0'))",
  "'$([MSBuild]::GetTargetFrameworkIdentifier($(TargetFramework)))' == '.NETCoreApp'",
  "$([MSBuild]::VersionGreaterThanOrEquals($([MSBuild]::GetTargetFrameworkVersion('$(TargetFramework)')), '8.0'))",
  "'$([MSBuild]::ValueOrDefault('$(Unset)', 'x'))$([MSBuild]::Add(1, 2))' == 'x3'",
  "Exists('$([System.IO.Path]::Combine($(MSBuildProjectDirectory), 'App.csproj'))')",
  "$([System.Text.RegularExpressions.Regex]::IsMatch('$(TargetFramework)', '^net\\d+\\.0$'))",
  "$([System.String]::IsNullOrEmpty('$(Unset)'))",
]) {
  test(`the condition ${condition} holds, and its negation does not`, () => {
    const when = (text, symbol) => `<PropertyGroup Condition="${text}">${define(symbol)}</PropertyGroup>`;
    const report = doctor(appWith({}, csproj({ rest: when(condition, 'X_YES') + when(`!(${condition})`, 'X_NO') })));
    assert.deepEqual([marks(report.projects[0]), report.problems], [['X_YES'], []]);
  });
}

test('implicit usings and Using items are global usings', () => {
  const items = '<Using Remove="System.Net.Http" /><Using Include="Acme" />';
  const { usings } = app(appWith({}, csproj({ properties: '<ImplicitUsings>enable</ImplicitUsings>', items })));
  assertSameItems(usings, [
    'Acme',
    'System',
    ...['Collections.Generic', 'IO', 'Linq', 'Threading', 'Threading.Tasks'].map((name) => `System.${name}`),
  ]);
  assert.deepEqual(app(appWith({})).usings, []);
});

test('--property wins over the project', () => {
  const root = appWith({}, csproj({ properties: `<A>OWN</A>${define('X_$(A);X_$(B)')}` }));
  assert.deepEqual(marks(app(root, ['--property', 'A=ONE', '--property', 'B=TWO'])), ['X_ONE', 'X_TWO']);
});

test('environment variables do not flow into evaluation', () => {
  const root = appWith(
    {},
    csproj({ properties: define("X_A$(LEAK);X_B$([System.Environment]::GetEnvironmentVariable('LEAK'))") }),
  );
  assert.deepEqual(marks(app(root, [], { env: { LEAK: 'LEAKED' } })), ['X_A', 'X_B']);
});

test('an import cycle ends, and each file counts once', () => {
  const files = {
    'a.props': props(define('X_A'), '<Import Project="b.props" />'),
    'b.props': props(define('X_B'), '<Import Project="a.props" />'),
  };
  const report = doctor(appWith(files, csproj({ rest: '<Import Project="a.props" />' })));
  assert.deepEqual(marks(report.projects[0]), ['X_A', 'X_B']);
});
