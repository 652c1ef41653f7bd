import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkout, output } from '../e2e/support/binary.mjs';
import { needs } from '../e2e/support/outside.mjs';
import { folderWith } from '../e2e/support/workspace.mjs';
import { inDist, readJson, version } from './support/dist.mjs';

const root = process.env.DOTNET_ROOT;

test('dotnet tool installs the binary from a local feed', needs('a .NET SDK 10 in DOTNET_ROOT', root), () => {
  const sources = `<packageSources><clear /><add key="dist" value="${inDist('.')}" /></packageSources>`;
  const home = folderWith({ 'nuget.config': `<configuration>${sources}</configuration>` });
  const tools = join(home, 'tools');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DOTNET_CLI_TELEMETRY_OPTOUT: '1',
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: 'true',
    DOTNET_GENERATE_ASPNET_CERTIFICATE: 'false',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  };
  const install = ['tool', 'install', 'sharpscope', '--tool-path', tools, '--configfile', 'nuget.config'];
  execFileSync(join(root, 'dotnet'), install, { cwd: home, env });

  const program = join(tools, 'sharpscope');
  const question = ['call', 'find_references', '{"symbol": "IPaymentGateway"}'];
  assert.match(output([...question, '--workspace', join(checkout, 'examples/shop')], { program }), /CheckoutService/);
  assert.equal(JSON.parse(output(['config', 'claude'], { program })).mcpServers.sharpscope.command, program);

  const manifest = readdirSync(tools, { recursive: true }).find((path) => path.endsWith('.mcp/server.json'));
  const listed = readJson(tools, manifest).packages.find(({ registryType }) => registryType === 'nuget');
  assert.deepEqual([listed.identifier, listed.version], ['sharpscope', version]);
});
