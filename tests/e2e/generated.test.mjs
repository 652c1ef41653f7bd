import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { open } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { NO_FEEDS, root, trusting } from './support/trust.mjs';
import { appWith, csproj, folderWith, write } from './support/workspace.mjs';

// For each [Makes(typeof(T))] class, it adds `static T Make()`.
const GENERATOR = `using Microsoft.CodeAnalysis;
[Generator] public class Makers : IIncrementalGenerator {
  public void Initialize(IncrementalGeneratorInitializationContext context) => context.RegisterSourceOutput(
    context.SyntaxProvider.ForAttributeWithMetadataName("MakesAttribute", (_, _) => true,
      (found, _) => (found.TargetSymbol.Name, found.Attributes[0].ConstructorArguments[0].Value)),
    (output, it) => output.AddSource(it.Name + ".g.cs", $"partial class {it.Name} {{ public static {it.Value} Make() => new(); }}"));
}`;
const FACTORY = '[Makes(typeof(Cat))] partial class Factory { int Unrelated() => 1; }';
const SOURCES = {
  'Pets.cs': `class MakesAttribute(System.Type made) : System.Attribute { public System.Type Made => made; }
    class Cat { public int Age { get; set; } } class Dog { public int Age { get; set; } }`,
  'Factory.cs': FACTORY,
  'Wire.cs': `using System.Text.Json.Serialization;
    [JsonSerializable(typeof(Dog[]))] partial class Wire : JsonSerializerContext;`,
  'User.cs': 'class User { int Age => Factory.Make().Age; object Info => Wire.Default.DogArray; }',
};
const OUTDATED = /generated code: missing or older than its inputs in App/;

function build(folder) {
  const flags = ['-nodeReuse:false', '-p:UseSharedCompilation=false', '-p:RunAnalyzers=false'];
  const env = { ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
  const { status, stdout } = spawnSync(join(root, 'dotnet'), ['build', ...flags], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stdout);
}

let generator;

/** An application whose Analyzer item is the generator's assembly. */
function application(properties) {
  const roslyn = '<Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.dll" />';
  generator ??= folderWith({ ...NO_FEEDS, 'Gen.csproj': csproj({ items: roslyn }), 'Makers.cs': GENERATOR });
  const assembly = join(generator, 'bin/Debug/net10.0/Gen.dll');
  if (!existsSync(assembly)) build(generator);
  const project = csproj({ properties, items: `<Analyzer Include="${assembly}" />` });
  return appWith({ ...NO_FEEDS, ...SOURCES }, project);
}

const ages = async (server, type) => (await server.call('find_references', { symbol: `${type}.Age` })).join('\n');

describe('a real source generator', needs('a .NET SDK in DOTNET_ROOT', root && existsSync(join(root, 'sdk'))), () => {
  test('is read from the last build, for as long as that holds', async (t) => {
    const folder = application('<DebugType>embedded</DebugType><PathMap>$(MSBuildProjectDirectory)=/_/</PathMap>');
    const server = await open(t, folder, { flags: ['--toolsets', 'all'] });
    assert.match((await server.call('check'))[0], /verdict : unknown/);
    assert.match(await ages(server, 'Cat'), /0 proved, 1 possible/);

    build(folder);
    assert.match(await ages(server, 'Cat'), /1 proved, 0 possible/);
    assert.doesNotMatch(await ages(server, 'Cat'), OUTDATED);

    await server.call('transaction_start');
    assert.match(
      await server.error('ambiguous', 'rename_symbol', { symbol: 'MakesAttribute', newName: 'X' }),
      /its own strings/,
    );
    await server.call('rename_symbol', { symbol: 'T:Dog', newName: 'Wolf' });
    await server.call('transaction_commit');
    assert.match(readFileSync(join(folder, 'User.cs'), 'utf8'), /Wire\.Default\.WolfArray/);

    write(folder, { 'Factory.cs': FACTORY.replace('=> 1', '=> 2') });
    assert.match(await ages(server, 'Cat'), /1 proved, 0 possible/);
    assert.match(await ages(server, 'Cat'), OUTDATED);

    // The old output would still compile, and give the wrong answer.
    write(folder, { 'Factory.cs': FACTORY.replace('Cat', 'Wolf') });
    assert.match(await ages(server, 'Cat'), /0 proved, 1 possible/);
  });

  test('is run under --trust, with no build', async (t) => {
    const folder = application('');
    const server = await open(t, folder, trusting());
    assert.match(await ages(server, 'Cat'), /1 proved, 0 possible/);
    write(folder, { 'Factory.cs': FACTORY.replace('Cat', 'Dog') });
    assert.match(await ages(server, 'Dog'), /1 proved, 0 possible/);
    assert.doesNotMatch(await ages(server, 'Dog'), OUTDATED);
    assert.equal(existsSync(join(folder, 'obj')), false);
  });
});
