import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, win32 } from 'node:path';

const parent = realpathSync(mkdtempSync(join(tmpdir(), 'sharpscope-')));
process.on('exit', () => rmSync(parent, { recursive: true, force: true }));

/** A new temporary folder that holds `files`, a map from relative path to text or bytes. */
export function folderWith(files = {}) {
  const root = mkdtempSync(join(parent, 'w'));
  write(root, files);
  return root;
}

export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** A folder with `App.csproj` and `files`. */
export const appWith = (files, project = csproj()) => folderWith({ 'App.csproj': project, ...files });

/** Makes a folder the top of a git repository. */
export const GIT = { '.git/HEAD': 'ref: refs/heads/main\n' };

export const lines = (...rows) => rows.join('\n');

export function csproj({ frameworks = 'net10.0', properties = '', items = '', rest = '', sdk } = {}) {
  const tag = frameworks.includes(';') ? 'TargetFrameworks' : 'TargetFramework';
  return lines(
    `<Project Sdk="${sdk ?? 'Microsoft.NET.Sdk'}">`,
    `  <PropertyGroup><${tag}>${frameworks}</${tag}>${properties}</PropertyGroup>`,
    `  <ItemGroup>${items}</ItemGroup>`,
    `  ${rest}`,
    '</Project>',
  );
}

export const referencing = (...names) =>
  csproj({ items: names.map((name) => `<ProjectReference Include="../${name}/${name}.csproj" />`).join('') });

export const define = (symbol) => `<DefineConstants>$(DefineConstants);${symbol}</DefineConstants>`;

/** A `.props` or `.targets` file. */
export const props = (properties, rest = '') =>
  `<Project><PropertyGroup>${properties}</PropertyGroup>${rest}</Project>`;

export const slnx = (...paths) =>
  lines('<Solution>', ...paths.map((path) => `  <Project Path="${path}" />`), '</Solution>');

export function sln(...paths) {
  const entry = (path, index) =>
    lines(
      `Project("{9A19103F-16F7-4668-BE54-9A1E7A4F7556}") = "${win32.parse(path).name}", "${path}", "{0000000${index}-0000-0000-0000-000000000000}"`,
      'EndProject',
    );
  return lines(
    '',
    'Microsoft Visual Studio Solution File, Format Version 12.00',
    'Project("{2150E333-8FDC-42A3-9474-1A3956D46DE8}") = "src", "src", "{FFFFFFFF-0000-0000-0000-000000000000}"',
    'EndProject',
    ...paths.map(entry),
    'Global',
    'EndGlobal',
    '',
  );
}

/** `count` one-line classes, `T0000` onwards, a hundred to a file. */
export function manyTypes(count, members = '') {
  const files = {};
  for (let index = 0; index < count; index++) {
    const file = `F${String(Math.floor(index / 100)).padStart(4, '0')}.cs`;
    files[file] ??= 'namespace Many;\n';
    files[file] += `public class T${String(index).padStart(4, '0')} : Root { ${members} }\n`;
  }
  return files;
}
