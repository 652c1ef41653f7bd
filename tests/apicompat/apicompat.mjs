// @ts-check
// Runs the SDK's ApiCompat. It ships only as an MSBuild task, whose suppression file lists all that it found.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { referenceAssemblies, sdkEnvironment } from '../e2e/support/csc.mjs';
import { folderWith } from '../e2e/support/workspace.mjs';

/** @typedef {{ rule: string, id: string }} Finding */

/** @type {(text: string) => string} */
const escaped = (text) => text.replace(/[%$@;*?'"<>&]/g, (letter) => `%${letter.charCodeAt(0).toString(16)}`);

/** @type {(files: string[]) => string} A side's own assemblies hide the SDK's of those names. */
function referencesOf(files) {
  const nameOf = (/** @type {string} */ path) => path.split(/[\\/]/).at(-1);
  const names = new Set(files.map(nameOf));
  return escaped([...files, ...referenceAssemblies().filter((path) => !names.has(nameOf(path)))].join(','));
}

/** @type {(before: string[], after: string[]) => string} */
const project = (before, after) => `<Project>
  <UsingTask TaskName="Microsoft.DotNet.ApiCompat.Task.ValidateAssembliesTask"
    AssemblyFile="$(MSBuildSDKsPath)/Microsoft.NET.Sdk/tools/net10.0/Microsoft.DotNet.ApiCompat.Task.dll" />
  <Target Name="Compare">
    <Microsoft.DotNet.ApiCompat.Task.ValidateAssembliesTask
      LeftAssemblies="${before.map(escaped).join(';')}" RightAssemblies="${after.map(escaped).join(';')}"
      LeftAssembliesReferences="${referencesOf(before)}" RightAssembliesReferences="${referencesOf(after)}"
      RoslynAssembliesPath="$(MSBuildToolsPath)/Roslyn/bincore" EnableRuleCannotChangeParameterName="true"
      GenerateSuppressionFile="true" SuppressionOutputFile="found.xml" />
  </Target>
</Project>`;

/** @type {(before: string[], after: string[]) => Finding[]} Each side is the paths of its assemblies. */
export function apiCompat(before, after) {
  const folder = folderWith({ 'compare.proj': project(before, after) });
  const dotnet = join(process.env.DOTNET_ROOT ?? '', 'dotnet');
  const flags = ['msbuild', 'compare.proj', '-nodeReuse:false', '-verbosity:quiet'];
  const { status, stdout } = spawnSync(dotnet, flags, { cwd: folder, env: sdkEnvironment(), encoding: 'utf8' });
  if (status !== 0) throw new Error(`ApiCompat failed: ${stdout}`);
  const found = join(folder, 'found.xml');
  const xml = existsSync(found) ? readFileSync(found, 'utf8') : '';
  return [...xml.matchAll(/<DiagnosticId>(.*?)<\/DiagnosticId>\s*<Target>(.*?)<\/Target>/g)].map(([, rule, id]) => ({
    rule,
    id: id.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
  }));
}
