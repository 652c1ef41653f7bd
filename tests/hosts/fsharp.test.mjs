// F# in every host.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { csproj, folderWith, GIT, write } from '../e2e/support/workspace.mjs';
import { importInstalled, install } from './support/dist.mjs';
import { installNodeHost, native, sandbox } from './support/hosts.mjs';

const solution = (...paths) => `<Solution>${paths.map((path) => `<Project Path="${path}" />`).join('')}</Solution>`;
const CSHARP = { 'All.slnx': solution('c/C.csproj'), 'c/C.csproj': csproj(), 'c/A.cs': 'class A { }' };
const FSHARP = {
  'f/F.fsproj': `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
    <ItemGroup><Compile Include="B.fs" /></ItemGroup></Project>`,
  'f/B.fs': 'module B\nlet one = 1\n',
};
const BOTH = solution('c/C.csproj', 'f/F.fsproj');
const TYPES = ['c/A.cs L1-1: class A', 'f/B.fs L1-2: module B'];

async function blocks(server, name, args = {}) {
  const { content } = await server.client.callTool({ name, arguments: args });
  return content.map(({ text }) => text);
}

for (const host of [native, installNodeHost(), sandbox]) {
  test(`${host.name}: an F# project that joins the solution is read`, async (t) => {
    const root = folderWith({ ...GIT, ...CSHARP, ...FSHARP });
    const server = await host.open(t, join(root, 'All.slnx'));
    assert.deepEqual(await blocks(server, 'list_classes_in_namespace'), TYPES.slice(0, 1));
    write(root, { 'All.slnx': BOTH });
    assert.deepEqual(await blocks(server, 'list_classes_in_namespace'), TYPES);
  });

  test(`${host.name}: switching to an F# project keeps the other solution open`, async (t) => {
    const server = await host.open(t, join(folderWith({ ...GIT, ...CSHARP, ...FSHARP }), 'All.slnx'));
    await blocks(server, 'list_classes_in_namespace');
    await blocks(server, 'switch_solution', { path: 'f/F.fsproj', keepOpen: true });
    assert.deepEqual(await blocks(server, 'list_classes_in_namespace'), ['B.fs L1-2: module B']);
    assert.deepEqual(await blocks(server, 'list_classes_in_namespace', { workspace: 'All.slnx' }), TYPES.slice(0, 1));
  });
}

test('a host that compiles the modules itself gets F# from either entry point', async () => {
  const { openWorkspace } = await importInstalled();
  const { resolve } = createRequire(join(install(), 'host.js'));
  const compile = (name) => WebAssembly.compile(readFileSync(resolve(`sharpscope/${name}.wasm`)));
  const fsharpModule = () => compile('sharpscope-fsharp');
  for (const module of [await compile('sharpscope'), await fsharpModule()]) {
    const files = { ...CSHARP, ...FSHARP, 'All.slnx': BOTH };
    const workspace = await openWorkspace({ files, module, fsharpModule });
    assert.deepEqual(await workspace.callText('list_classes_in_namespace'), TYPES);
  }
});

for (const host of [installNodeHost(), sandbox]) {
  test(`${host.name}: what needs the language server is unavailable, and its flags are refused`, async (t) => {
    const root = folderWith({ ...GIT, ...CSHARP, ...FSHARP, 'All.slnx': BOTH });
    const server = await host.open(t, root, ['--toolsets', 'all']);
    assert.match(await server.error('unavailable', 'format_file', { path: 'f/B.fs' }), /only the native binary/);
    await server.call('transaction_start');
    assert.match(await server.error('unavailable', 'rename_symbol', { symbol: 'one', newName: 'two' }), /--trust/);
    const { status, stderr } = host.run(['doctor', '--workspace', root, '--fsac-command', 'fsautocomplete']);
    assert.equal(status, 1);
    assert.match(stderr, /--fsac-command/);
  });
}
