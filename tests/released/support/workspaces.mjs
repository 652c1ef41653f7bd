// @ts-check
import { copyOf } from '../../e2e/support/debugger.mjs';
import { write } from '../../e2e/support/workspace.mjs';
import { awkwardWorkspace } from '../../hosts/support/awkward.mjs';

/** With what git should not hold: a program, and a file in a code page. */
export function depot() {
  const root = copyOf('tests/released/depot');
  write(root, { 'Core/bin/Core.dll': '', 'notes.txt': Buffer.from('caf\xe9\n', 'latin1') });
  return root;
}

/** A transcript's name starts with that of its workspace. */
export const WORKSPACES = {
  awkward: awkwardWorkspace,
  depot,
  shipping: () => copyOf('examples/shipping'),
  shop: () => copyOf('examples/shop'),
};
