// Writes a solution of random but valid projects. Whatever a project computes ends up in a symbol, a using, an option or
// its list of sources, where the comparison sees it.
import { slnx } from '../e2e/support/workspace.mjs';

const SOURCES = ['A.cs', 'B.cs', 'A.Designer.cs', 'sub/C.cs', 'sub/deep/D.cs', 'sub/deep/E.g.cs', 'with space/F.cs'];
const DECOYS = ['bin/G.cs', 'obj/H.cs', 'out/I.cs', 'out/Debug/J.cs', '.dot/K.cs', 'wwwroot/L.cs', 'node_modules/M.cs'];
const OTHERS = ['artifacts/N.cs', 'notes.txt', 'sub/data.json', '../shared/S.cs', '../shared/inner/T.cs'];
const FRAMEWORKS = ['net10.0', 'net8.0', 'net6.0', 'netcoreapp3.1', 'netstandard2.0', 'netstandard2.1', 'net472'];
const WINDOWS = ['net8.0-windows', 'net10.0-windows10.0.19041.0'];
const SDKS = ['', '', '', '.Web', '.Worker', '.Razor'].map((suffix) => `Microsoft.NET.Sdk${suffix}`);
const WORDS = ['alpha', 'Beta', 'a.b.c', '1.2.3', 'x-y', 'true', '7', ' padded ', ''];
const VARIABLES = ['V1', 'V2', 'V3', 'V4'];
const LISTS = ['L1', 'L2'];
const SPECS = [
  '*.cs',
  '**/*.cs',
  'sub/**',
  'sub\\*\\?.cs',
  '**/*.g.cs',
  '../shared/**/*.cs',
  'A.cs;sub/C.cs',
  'out/*.cs',
];
const KNOWN = `Configuration Platform TargetFramework TargetFrameworkIdentifier TargetFrameworkVersion OutputType OS
  MSBuildProjectName MSBuildProjectExtension MSBuildThisFileName MSBuildThisFile AssemblyName RootNamespace Language
  LangVersion SolutionName SolutionExt SolutionFileName TargetFrameworkMoniker TargetName TargetExt ProjectName Version
  UsingMicrosoftNETSdk UsingMicrosoftNETSdkWeb EnableDefaultItems Optimize GenerateDocumentationFile PackageId
  TargetPlatformIdentifier ArtifactsPivots MSBuildRuntimeType DesignTimeBuild`.split(/\s+/);
const PATHS = `BaseIntermediateOutputPath IntermediateOutputPath OutputPath BaseOutputPath MSBuildProjectExtensionsPath
  ArtifactsPath SolutionDir SolutionPath MSBuildThisFileDirectory ProjectDir TargetDir`.split(/\s+/);
const OPTIONS = {
  LangVersion: ['latest', '9.0', 'Preview'],
  Nullable: ['enable', 'Disable', 'annotations'],
  ImplicitUsings: ['enable', 'true', 'disable'],
  AllowUnsafeBlocks: ['true', 'False'],
  CheckForOverflowUnderflow: ['true'],
  TreatWarningsAsErrors: ['true', 'false'],
  OutputType: ['Exe', 'Library', 'WinExe'],
  NoWarn: ['$(NoWarn);CS1591', '618,612'],
  WarningsAsErrors: ['$(WarningsAsErrors);nullable', ''],
  WarningsNotAsErrors: ['CS0618'],
  AssemblyName: ['Own.$(MSBuildProjectName)'],
  RootNamespace: ['$(AssemblyName).Root'],
  DefineConstants: ['ONLY', '$(DefineConstants);MORE'],
  GenerateDocumentationFile: ['true', 'false'],
  EnableDefaultCompileItems: ['false', 'true'],
  DefaultItemExcludes: ['$(DefaultItemExcludes);sub/deep/**'],
  DefaultItemExcludesInProjectFolder: ['*.Designer.cs'],
  DisableImplicitFrameworkDefines: ['true'],
  DisableImplicitConfigurationDefines: ['true'],
  DisableDiagnosticTracing: ['true'],
  EnablePreviewFeatures: ['true'],
  UseWindowsForms: ['true'],
  UseWPF: ['true'],
};
/** Only Directory.Build.props is early enough for most of them. */
const LAYOUTS = [
  '<UseArtifactsOutput>true</UseArtifactsOutput>',
  '<ArtifactsPath>$(MSBuildProjectDirectory)/artifacts</ArtifactsPath>',
  '<BaseIntermediateOutputPath>out/</BaseIntermediateOutputPath>',
  '<BaseOutputPath>out</BaseOutputPath>',
  '<OutputPath>out\\Debug\\</OutputPath>',
  '<MSBuildProjectExtensionsPath>$(MSBuildProjectDirectory)/out/</MSBuildProjectExtensionsPath>',
  '',
  '',
];

class Generator {
  #state;
  #marks = 0;

  constructor(seed) {
    this.#state = seed;
  }

  /** A linear congruential generator, of whose state only the high bits are any good. */
  below(limit) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  pick(choices) {
    const choice = choices[this.below(choices.length)];
    return typeof choice === 'function' ? choice() : choice;
  }

  some(most, make) {
    return Array.from({ length: 1 + this.below(most) }, make).join('\n');
  }

  name() {
    return this.pick([() => this.pick(VARIABLES), () => this.pick(KNOWN)]);
  }

  value() {
    const name = this.name();
    const framework = this.pick(FRAMEWORKS);
    const regex = '[System.Text.RegularExpressions.Regex]';
    return this.pick([
      () => this.pick(WORDS),
      `$(${name})`,
      `$(${name})`,
      `pre$(${name})`,
      `$(${name}.ToUpperInvariant())`,
      `$(${name}.Replace('a', 'o').Trim())`,
      `$(${name}.Split('.')[0])`,
      `$(${name}.Length)`,
      `$(${name}.IndexOf('e'))`,
      `$(${name}.PadLeft(9, '0').Substring(2, 5))`,
      `$([MSBuild]::ValueOrDefault('$(${name})', 'none'))`,
      `$([MSBuild]::${this.pick(['Add', 'Multiply', 'Divide', 'Modulo', 'BitwiseXor'])}($(${name}.Length), 3))`,
      `$([MSBuild]::GetTargetFrameworkVersion('${framework}', ${1 + this.below(3)}))`,
      `$([MSBuild]::GetTargetFrameworkIdentifier('${framework}'))`,
      `$([System.IO.Path]::${this.pick(['GetFileName', 'GetExtension', 'GetFileNameWithoutExtension'])}('d/x$(${name}).y'))`,
      `$([System.IO.Path]::ChangeExtension('x.y', 'z'))`,
      `$([System.IO.File]::ReadAllText('$(MSBuildProjectDirectory)/notes.txt').Trim())`,
      `$([System.IO.Directory]::GetParent('$(MSBuildProjectDirectory)').Name)`,
      `$([System.IO.Directory]::GetFiles('$(MSBuildProjectDirectory)', '*.cs').Length)`,
      `$([System.String]::Format('{1}_{0}', 'f', 'x$(${name})'))`,
      `$([System.Version]::Parse('4.5.6').Minor)`,
      `$([System.Math]::Max(2, 11))`,
      `$(${regex}::Replace('x$(${name})', '[aeiou.]+', '_'))`,
      `$(${regex}::Match('x$(${name})', '([a-z]+)(\\d+)').Groups[2].Value)`,
    ]);
  }

  test(depth) {
    const name = this.name();
    const framework = this.pick(FRAMEWORKS);
    const simple = [
      `'$(${name})' == ''`,
      `'$(${name})' != '${this.pick([...WORDS, 'DEBUG', 'C#', 'net8.0'])}'`,
      `'$(TargetFramework)' == '${framework}'`,
      `$(${name}.Length) &gt; ${this.below(8)}`,
      `$(${name}.${this.pick(['StartsWith', 'EndsWith', 'Contains'])}('${this.pick(['net', '0', 'a'])}'))`,
      `$([MSBuild]::IsTargetFrameworkCompatible('${this.pick(FRAMEWORKS)}', '${framework}'))`,
      `$([MSBuild]::VersionLessThan('${this.below(3)}.10', 'v1.9.2'))`,
      `$([System.String]::IsNullOrWhiteSpace('$(${name})'))`,
      `Exists('${this.pick(['A.cs', 'sub', '$(MSBuildProjectDirectory)/B.cs', 'none', '$(SolutionPath)'])}')`,
      `HasTrailingSlash('$(${this.pick(PATHS)})')`,
    ];
    if (depth === 0 || this.below(3) > 0) return this.pick(simple);
    const [left, right] = [this.test(depth - 1), this.test(depth - 1)];
    return this.pick([`${left} and ${right}`, `(${left} Or ${right})`, `!(${left})`]);
  }

  condition() {
    return this.below(3) === 0 ? ` Condition="${this.test(2)}"` : '';
  }

  /** A using may hold any text. The property keeps the value that the text has at this point. */
  shown(text) {
    const mark = `M${this.#marks++}`;
    return `<PropertyGroup><${mark}>${text}</${mark}></PropertyGroup>
      <ItemGroup><Using Include="${mark}_$(${mark}.Replace('\\', '/').Replace('//', '/').Replace('*', ''))_" /></ItemGroup>`;
  }

  property() {
    if (this.below(2) === 0) {
      const name = this.pick(Object.keys(OPTIONS));
      return `<${name}${this.condition()}>${this.pick(OPTIONS[name])}</${name}>`;
    }
    const name = this.pick(VARIABLES);
    return this.pick([
      () => `<${name}${this.condition()}>${this.value()}</${name}>`,
      () => `<DefineConstants Condition="${this.test(2)}">$(DefineConstants);S${this.#marks++}</DefineConstants>`,
    ]);
  }

  item() {
    const list = this.pick(LISTS);
    const spec = () => this.pick([...SPECS, `@(${this.pick(LISTS)})`, '$(SolutionDir)$(SolutionName).Shared/*.cs']);
    const mark = `M${this.#marks++}`;
    const metadata = () => this.pick(['Filename', 'Extension', 'Kind', 'Tag']);
    const selection = this.pick([
      '',
      "->WithMetadataValue('Kind', 'one')",
      "->HasMetadata('Tag')",
      '->Distinct()',
      '->Reverse()',
    ]);
    const element = this.pick([
      () => `Compile Include="${this.pick(SPECS.filter((it) => it.endsWith('.cs')))}" Exclude="${spec()}"`,
      () => `Compile Remove="${spec()}"`,
      () => `Compile Include="@(${list}${selection}->WithMetadataValue('Extension', '.cs'))"`,
      () => `Compile Remove="@(${list}->'%(RelativeDir)%(Filename).Designer.cs')"`,
      () => `${list} Include="${spec()}" Kind="${this.pick(['one', 'two', '%(Filename)'])}"`,
      () => `${list} Include="${spec()}" Exclude="${spec()}"`,
      () => `${list} Update="${spec()}" Tag="$([System.String]::Copy('%(Filename)').ToLower())"`,
      () => `${list} Remove="${spec()}"`,
      () => `Using Include="@(${list}${selection}->'${mark}_%(${metadata()})_%(${metadata()})')"`,
      () => `Using Include="@(${list}->'${mark}_%(Filename)'->Replace('A', 'Z'))"`,
      () => `Using Include="${mark}" ${this.pick(['Static="true"', 'Alias="Short"', ''])}`,
      () => `Using Remove="${this.pick(['System.Linq', 'System.*', 'Microsoft.Extensions.Logging'])}"`,
    ]);
    const onList = ` Condition="${this.pick([`'@(${list})' != ''`, `@(${list}->Count()) &gt; 2`])}"`;
    return `<${element}${this.below(6) === 0 ? onList : this.condition()} />`;
  }

  group(depth) {
    const branch = () => this.some(2, () => this.group(depth - 1));
    const list = this.pick(LISTS);
    return this.pick([
      () => `<PropertyGroup${this.condition()}>${this.some(4, () => this.property())}</PropertyGroup>`,
      () => `<ItemGroup${this.condition()}>${this.some(4, () => this.item())}</ItemGroup>`,
      () =>
        `<ItemGroup Condition="'@(${list})' == ''"><${list} Include="A.cs" /><${list} Include="B.cs" /></ItemGroup>`,
      () => this.shown(this.value()),
      () => this.shown(`$(${this.pick(PATHS)})`),
      () =>
        depth === 0
          ? ''
          : `<Choose><When Condition="${this.test(1)}">${branch()}</When><When Condition="${this.test(1)}">${branch()}</When>
             <Otherwise>${branch()}</Otherwise></Choose>`,
    ]);
  }

  body() {
    return this.some(6, () => this.group(1));
  }

  /** The files of one project, which lies in `app` below its own Directory.Build files. */
  project(name) {
    const frameworks = [...new Set([this.pick([...FRAMEWORKS, ...WINDOWS]), this.pick(FRAMEWORKS)])];
    const target =
      this.below(3) === 0
        ? `<TargetFrameworks>${frameworks.join(';')}</TargetFrameworks>`
        : `<TargetFramework>${frameworks[0]}</TargetFramework>`;
    const imports = this.pick([
      '../build/*.props',
      '..\\build\\one.props',
      '$(MSBuildThisFileDirectory)../build/two.props',
    ]);
    const content = `<PropertyGroup>${target}</PropertyGroup>${this.body()}
      <Import Project="${imports}"${this.condition()} />${this.body()}
      <ItemDefinitionGroup><L1><Kind>one</Kind></L1></ItemDefinitionGroup>`;
    const sdk = this.pick(SDKS);
    const file = (text) => `<Project>${text}</Project>`;
    const files = {
      [`app/${name}.csproj`]: this.pick([
        `<Project Sdk="${sdk}">${content}</Project>`,
        file(`<Sdk Name="${sdk}" />${content}`),
        file(
          `<Import Project="Sdk.props" Sdk="${sdk}" />${content}<Import Project="Sdk.targets" Sdk="${sdk}" />${this.body()}`,
        ),
        `<Project Sdk="${this.pick(['Wrapping.Sdk', 'Wrapping.Sdk/1.2.0'])}">${content}</Project>`,
      ]),
      'Directory.Build.props': file(`<PropertyGroup>${this.pick(LAYOUTS)}</PropertyGroup>${this.body()}`),
      'Directory.Build.targets': file(this.body()),
      'build/one.props': file(this.body()),
      'build/two.props': file(this.body()),
    };
    // MSBuild finds one of these, by the layout.
    for (const folder of ['app/obj', 'app/out', `app/artifacts/obj/${name}`, `artifacts/obj/${name}`]) {
      files[`${folder}/${name}.csproj.tool.props`] = file(this.group(0));
      files[`${folder}/${name}.csproj.tool.targets`] = file(this.group(0));
    }
    for (const source of [...SOURCES, ...DECOYS, ...OTHERS]) files[`app/${source}`] = '// text\n';
    return files;
  }
}

/** A map from path to text, with the solution `All.slnx` and the package cache `cache`. */
export function generate(seed, count) {
  const generator = new Generator(seed);
  const names = Array.from({ length: count }, (_, index) => `P${index}`);
  const wrapping = (file) =>
    `<Project><Import Project="${file}" Sdk="Microsoft.NET.Sdk" />${generator.body()}</Project>`;
  const files = {
    'All.slnx': slnx(...names.map((name) => `${name}/app/${name}.csproj`)),
    'All.Shared/U.cs': '',
    'global.json': '{ "msbuild-sdks": { "Wrapping.Sdk": "1.2.0" } }',
    'cache/wrapping.sdk/1.2.0/.nupkg.metadata': '{ "version": 2 }',
    'cache/wrapping.sdk/1.2.0/Sdk/Sdk.props': wrapping('Sdk.props'),
    'cache/wrapping.sdk/1.2.0/Sdk/Sdk.targets': wrapping('Sdk.targets'),
  };
  for (const name of names) {
    for (const [path, text] of Object.entries(generator.project(name))) files[`${name}/${path}`] = text;
  }
  return files;
}
