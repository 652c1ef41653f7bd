import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './binary.mjs';
import { csc } from './csc.mjs';
import { csproj, folderWith, GIT, lines, slnx } from './workspace.mjs';

export const fixture = (path) => readFileSync(join(checkout, 'tests/fixtures/libraries', path), 'utf8');

/** Compiles the two versions of `tests/fixtures/libraries/api` into a package folder. */
export function buildApi(packages) {
  return Object.entries({ '1.0.0': 'Before.cs', '2.0.0': 'After.cs' }).map(([version, file]) =>
    csc(join(packages, 'acme.api', version, 'lib/net8.0/Acme.Api.dll'), [
      '-nullable:enable',
      join(checkout, 'tests/fixtures/libraries/api', file),
    ]),
  );
}

const USER = lines(
  'class User {',
  '  void Use(Acme.Cart cart, Acme.IPricing pricing, Acme.Item item) {',
  '    cart.Add(item);',
  '    cart.Total();',
  '    pricing.Price((int?)1);',
  '  }',
  '}',
);

const using = (version) => csproj({ items: `<PackageReference Include="Acme.Cart" Version="${version}" />` });

/**
 * A solution with a package folder of its own. `Embedded` uses the version of `tests/fixtures/libraries/cart` that has
 * its PDB and sources inside, behind a reference assembly. `Linked` uses the one whose PDB lies beside it, and of whose
 * two files only `Totals.cs` is in the workspace.
 */
export function cartWorkspace() {
  const root = folderWith({
    ...GIT,
    'nuget.config': '<configuration><config><add key="globalPackagesFolder" value="cache" /></config></configuration>',
    'All.slnx': slnx('Embedded/Embedded.csproj', 'Linked/Linked.csproj'),
    'Embedded/Embedded.csproj': using('2.0.0'),
    'Embedded/User.cs': USER,
    'Linked/Linked.csproj': using('1.0.0'),
    'Linked/User.cs': USER,
    'vendor/Cart.cs': fixture('cart/Cart.cs'),
    'vendor/Totals.cs': fixture('cart/Totals.cs'),
    'link.json': JSON.stringify({ documents: { '/_/*': 'https://example.org/acme/1f3c/*' } }),
  });
  const file = (version, kind, extension) => join(root, 'cache/acme.cart', version, kind, `Acme.Cart.${extension}`);
  const words = ['-nullable:enable', '-define:STRICT', `-pathmap:${root}=/_`, '-sourcelink:link.json', 'vendor/*.cs'];
  const documentation = (version, kind) => `-doc:${file(version, kind, 'xml')}`;
  csc(file('1.0.0', 'lib/net8.0', 'dll'), [...words, '-debug:portable', documentation('1.0.0', 'lib/net8.0')], root);
  csc(file('2.0.0', 'lib/net8.0', 'dll'), [...words, '-debug:embedded', '-embed'], root);
  csc(file('2.0.0', 'ref/net8.0', 'dll'), ['-refonly', 'vendor/*.cs', documentation('2.0.0', 'ref/net8.0')], root);
  rmSync(join(root, 'vendor/Cart.cs'));
  return root;
}
