// @ts-check
// What `cargo xtask dist` writes against the record of the release: Node's command line, the sandbox and the library.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { checkout, output, run } from '../e2e/support/binary.mjs';
import { open } from '../e2e/support/client.mjs';
import { csproj, write } from '../e2e/support/workspace.mjs';
import { importInstalled, inDist, install } from '../hosts/support/dist.mjs';
import { TOOLSETS, testToolset } from './support/catalogue.mjs';
import { testCommands, testOtherFlags } from './support/command-line.mjs';
import { assertFacts } from './support/record.mjs';
import { testTranscripts } from './support/transcripts.mjs';
import { assertTypedResults, portable } from './support/typed.mjs';
import { depot } from './support/workspaces.mjs';

const installed = install();

describe("Node's command line", () => {
  const script = join(installed, 'node_modules/.bin/sharpscope');
  const program = process.execPath;
  /** @type {import('./support/command-line.mjs').Host} */
  const node = {
    run: (words, settings) => run([script, ...words], { ...settings, program }),
    serve: (t, settings) => open(t, undefined, { ...settings, program, flags: [script, ...(settings.flags ?? [])] }),
  };
  for (const toolset of TOOLSETS.filter((name) => name !== 'debug')) testToolset(node, toolset);
  testTranscripts((t, root, flags) => node.serve(t, { flags: ['--workspace', root, ...flags] }));
  testCommands(node, 'commands/every-host.txt');
  testCommands(node, 'commands/node.txt');
  testOtherFlags(node);

  test('config prints a command that has the flags', () => {
    const printed = node.run(['config', 'vscode', '--framework', 'net8.0'], { cwd: installed, env: {} }).stdout;
    assert.deepEqual(JSON.parse(printed).servers.sharpscope.args.slice(-2), ['--framework', 'net8.0']);
  });
});

describe('the sandbox', () => {
  const settings = { program: inDist('sharpscope'), cwd: depot() };
  const status = ['call', 'server_status'];

  test('is chosen by its flag or its variable', () => {
    assert.doesNotMatch(output(status, settings), /^host : sandbox/m);
    assert.match(output([...status, '--sandbox'], settings), /^host : sandbox/m);
    assert.match(output(status, { ...settings, env: { SHARPSCOPE_SANDBOX: '1' } }), /^host : sandbox/m);
  });

  test('takes its memory cap and its module from flags', () => {
    assert.match(run([...status, '--sandbox', '--sandbox-memory', '1'], settings).stderr, /--sandbox-memory/);
    assert.match(
      run([...status, '--sandbox', '--sandbox-module', 'absent.wasm'], settings).stderr,
      /module cannot be loaded/,
    );
  });
});

describe('the library', async () => {
  const { openWorkspace, openDiskWorkspace, registerTools, SharpscopeError } = await importInstalled();
  const resolve = createRequire(join(installed, 'package.json')).resolve;
  const files = { 'App.csproj': csproj(), 'A.cs': 'class A { }' };
  /** @type {(workspace: any) => Promise<string[]>} */
  const typesIn = (workspace) => workspace.callText('list_classes_in_namespace');

  test('a consumer of every exported type still type-checks', () => {
    copyFileSync(new URL('consumer.ts', import.meta.url), join(installed, 'consumer.ts'));
    const tools = join(checkout, 'host-wasm/npm/node_modules');
    const flags = ['--noEmit', '--strict', '--target', 'es2023', '--module', 'nodenext'];
    const types = ['--types', 'node', '--typeRoots', join(tools, '@types')];
    output([join(tools, '.bin/tsc'), ...flags, ...types, 'consumer.ts'], { program: process.execPath, cwd: installed });
  });

  test('call keeps the fields of each result', async (t) => {
    const root = depot();
    const workspace = await openDiskWorkspace(root, { toolsets: ['browse', 'navigate', 'workspace', 'analyze'] });
    t.after(() => workspace.close());
    await assertTypedResults(root, (tool, args) => workspace.call(tool, args));
  });

  test('edits, the doctor and the settings keep their results', async () => {
    const workspace = await openWorkspace({ files, toolsets: ['all'] });
    const results = {
      doctor: await workspace.doctor(),
      start: await workspace.call('transaction_start', {}),
      rename: await workspace.call('rename_symbol', { symbol: 'A', newName: 'B', renameFile: true }),
      preview: await workspace.call('transaction_preview', {}),
      staged: (await workspace.stagedEdits()).map((/** @type {any} */ edit) => {
        return { ...edit, before: edit.before && [...edit.before], after: edit.after && [...edit.after] };
      }),
      rollback: await workspace.call('transaction_rollback', {}),
      base: await workspace.call('set_resolve_base_path', {}),
    };
    assertFacts('library.json', portable(results, installed));
  });

  test('a workspace follows updateFile, removeFile and invalidate, until close', async () => {
    let text = 'class Provided { }';
    const provider = {
      list: (/** @type {string} */ path) => (path === '/' ? [{ name: 'P.cs', kind: 'file' }] : undefined),
      read: async () => new TextEncoder().encode(text),
    };
    const workspace = await openWorkspace({ provider, files: new Map(Object.entries(files)) });
    assert.deepEqual(await typesIn(workspace), ['A.cs L1-1: class A', 'P.cs L1-1: class Provided']);
    workspace.updateFile('B.cs', 'class B { }');
    workspace.removeFile('A.cs');
    text = 'class Changed { }';
    workspace.invalidate('P.cs');
    assert.deepEqual(await typesIn(workspace), ['B.cs L1-1: class B', 'P.cs L1-1: class Changed']);
    assert.equal(workspace.baseDirectory, '/');
    assert.match(workspace.instructions, /find_references/);
    assert.ok(workspace.memoryBytes > 0);
    workspace.close();
    await assert.rejects(typesIn(workspace), { code: 'invalid_args' });
  });

  test('each option of openWorkspace has its effect', async () => {
    const conditions = `<PropertyGroup Condition="'$(Mode)' == 'on'"><DefineConstants>$(DefineConstants);MODE</DefineConstants></PropertyGroup>
      <PropertyGroup Condition="'$(OS)' == 'Windows_NT'"><DefineConstants>$(DefineConstants);WIN</DefineConstants></PropertyGroup>`;
    const items = '<PackageReference Include="Parts" Version="1.0.0" />';
    const phases = new Set();
    const workspace = await openWorkspace({
      files: {
        'app/App.csproj': csproj({ frameworks: 'net8.0;net10.0', items, rest: conditions }),
        'app/src/A.cs': '#if NET8_0 && !DEBUG && MODE && WIN\nclass A { } class B { }\n#endif',
        'other/notes.txt': Uint8Array.of(0xe9),
        'dotnet/packs/Microsoft.NETCore.App.Ref/99.0.0/ref/net99.0/FromPack.dll': 'no assembly',
        // 0.1.0 took the newest pack for every project, which was wrong. Now each has that of its own framework.
        'dotnet/packs/Microsoft.NETCore.App.Ref/8.0.0/ref/net8.0/FromPack.dll': 'no assembly',
        'packages/parts/1.0.0/lib/net8.0/FromPackage.dll': 'no assembly',
      },
      workspace: '/app/App.csproj',
      toolsets: ['browse'],
      framework: 'net8.0',
      configuration: 'Release',
      properties: ['Mode=on'],
      os: 'windows',
      allowPaths: ['/other'],
      encoding: 'windows-1251',
      maxChars: 1,
      dotnetRoot: '/dotnet',
      packageCache: '/packages',
      baseDirectory: '/app/src',
      cacheMb: 1,
      onProgress: (/** @type {{ phase: string }} */ { phase }) => phases.add(phase),
    });
    assert.match((await typesIn(workspace)).join('\n'), /^A\.cs L2-2: class A\n.*showing 1 of 2/);
    assert.match(`${await workspace.callText('search_regex', { path: '/other/notes.txt', pattern: '.' })}`, /й/);
    const report = JSON.stringify(await workspace.doctor());
    assert.match(report, /FromPack\.dll/);
    assert.match(report, /FromPackage\.dll/);
    await assert.rejects(workspace.callText('find_symbol', { query: 'A' }), { code: 'unavailable' });
    assert.ok(phases.has('sources'));
  });

  test('a host may compile the exported modules itself', async () => {
    const compile = (/** @type {string} */ name) => WebAssembly.compile(readFileSync(resolve(`sharpscope/${name}`)));
    const fsharpModule = await compile('sharpscope-fsharp.wasm');
    const workspace = await openWorkspace({
      files: {
        'A.fsproj': csproj({ items: '<Compile Include="A.fs" />' }),
        'A.fs': 'namespace N\ntype A() = class end',
      },
      module: await compile('sharpscope.wasm'),
      fsharpModule: () => fsharpModule,
    });
    assert.match(`${await typesIn(workspace)}`, /^A\.fs L2-2/);
    assert.equal(JSON.parse(readFileSync(resolve('sharpscope/package.json'), 'utf8')).name, 'sharpscope');
  });

  for (const [freshness, seesWrites] of Object.entries({ watch: true, poll: true, fixed: false })) {
    test(`openDiskWorkspace with the freshness ${freshness}`, async (t) => {
      const root = depot();
      const workspace = await openDiskWorkspace(join(root, 'Spare'), { freshness });
      t.after(() => workspace.close());
      write(root, { 'Spare/Added.cs': 'class Added { }' });
      assert.equal(`${await typesIn(workspace)}`.includes('class Added'), seesWrites);
    });
  }

  test('registerTools offers what listTools gives, and an error keeps its fields', async () => {
    const workspace = await openWorkspace({ files });
    const callbacks = new Map();
    /** @type {(name: string, config: unknown, callback: unknown) => unknown} */
    const registerTool = (name, _, callback) => callbacks.set(name, callback);
    registerTools({ registerTool }, workspace);
    assert.deepEqual(
      [...callbacks.keys()],
      workspace.listTools().map((/** @type {any} */ tool) => tool.name),
    );
    const content = [{ type: 'text', text: 'A.cs L1-1: class A' }];
    assert.deepEqual(await callbacks.get('list_classes_in_namespace')({}), { content, isError: false });

    await assert.rejects(workspace.call('get_method', {}), SharpscopeError);
    const { name, code, cause, next, message } = new SharpscopeError({ code: 'timeout', cause: 'slow', next: 'wait' });
    assert.deepEqual([name, code, cause, next], ['SharpscopeError', 'timeout', 'slow', 'wait']);
    assert.equal(message, 'timeout: slow\nnext: wait');
  });
});
