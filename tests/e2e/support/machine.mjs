import { join } from 'node:path';
import { csproj, folderWith, GIT, props } from './workspace.mjs';

/**
 * A machine with two SDKs where installers put them, a package folder that the user's NuGet.Config names, and a
 * repository that pins the older SDK and was restored elsewhere. `env` is all that a client passes on.
 */
export function machineWithDotnet() {
  const top = folderWith({
    'system/usr/local/share/dotnet/sdk/10.0.100/.version': '',
    'system/opt/homebrew/opt/dotnet@8/libexec/sdk/8.0.105/.version': '',
    'home/.nuget/NuGet/NuGet.Config':
      '<configuration><config><add key="globalPackagesFolder" value="../../packages" /></config></configuration>',
    'home/packages/kit/1.0.0/build/Kit.props': props('<RootNamespace>FromKit</RootNamespace>'),
    'repo/.git/HEAD': GIT['.git/HEAD'],
    'repo/global.json': '{ "sdk": { "version": "8.0.100" } }',
    'repo/App.csproj': csproj(),
    'repo/obj/App.csproj.nuget.g.props': props('', '<Import Project="/elsewhere/kit/1.0.0/build/Kit.props" />'),
  });
  return { top, repo: join(top, 'repo'), env: { SHARPSCOPE_SYSROOT: join(top, 'system'), HOME: join(top, 'home') } };
}
