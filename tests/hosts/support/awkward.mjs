import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { csproj, define, folderWith, lines, manyTypes, slnx } from '../../e2e/support/workspace.mjs';

/** What hosts could get differently: encodings, the order of names, deep recursion and failed projects. */
export function unlinkedWorkspace() {
  const top = folderWith({
    'outside/Secret.cs': 'class Secret { }',
    'in/All.slnx': slnx('Odd é/Odd.csproj', 'Many/Many.csproj', 'Broken/Broken.csproj', 'Gone/Gone.csproj'),
    'in/Broken/Broken.csproj': '<Project',
    'in/Many/Many.csproj': csproj(),
    'in/Many/Root.cs': 'namespace Many; public class Root { }',
    ...under('in/Many', manyTypes(1500)),
    ...under('in/Odd é', {
      'Odd.csproj': csproj({ frameworks: 'net48;net10.0', properties: define('ON') }),
      'Utf16.cs': Buffer.from('\ufeff/// <summary>Größe 😀</summary>\r\nclass Größe { }\r\n', 'utf16le'),
      'Latin1.cs': Buffer.from('/// <summary>Un café très déjà vu, à côté.</summary>\nclass Latin { }\n', 'latin1'),
      'Mixed.cs': '\ufeffclass Mixed\r{\r\n  string Text()\n  {\r\n\treturn "😀\\n<b>";\r\n  }\u2028}',
      'Switched.cs': lines('#if ON && NET10_0', 'class On { }', '#else', 'class Off { }', '#endif'),
      'Unfinished.cs': 'namespace Half { class Unfinished { void M( { ',
      'Empty.cs': '',
      'Deep.cs': `class Deep { int M() => ${'('.repeat(5000)}1${')'.repeat(5000)}; }`,
      // UTF-8 and UTF-16 sort these two names differently.
      '😀.cs': 'class Astral { }',
      'ｚ.cs': 'class Wide { }',
      'a.cs': 'partial class Parts { void A() { } }',
      'B.cs': 'partial class Parts { void B() { } }',
      'obj/Generated.cs': 'class Generated { }',
      'binary.dat': Buffer.from([0, 255, 254, 0, 99, 108, 97, 115, 115]),
    }),
  });
  return join(top, 'in');
}

/** The same, with a link that leads out, one that loops and one that dangles. */
export function awkwardWorkspace() {
  const root = unlinkedWorkspace();
  symlinkSync('../outside', join(root, 'escape'));
  symlinkSync('.', join(root, 'Odd é/loop'));
  symlinkSync('nowhere', join(root, 'Odd é/Dangling.cs'));
  return root;
}

function under(folder, files) {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}
