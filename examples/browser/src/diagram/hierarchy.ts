import type { Brief, Workspace } from 'sharpscope';
import { briefLine, counted, displayName, family } from '../format';
import { type Box, type Diagram, type Link, layOut } from './layout';

const MOST_SHOWN = 200;

/** A type, its direct bases in the solution and its descendants, with every edge among the type and those. */
export async function hierarchyOf(workspace: Workspace, type: Brief): Promise<Diagram<Brief>> {
  const { bases, descendants } = await relativesOf(workspace, type);
  const own = bases.filter(({ startLine }) => startLine > 0);
  // The nearest come first, so that each one shown has a base that is shown.
  const shown = descendants.toSorted((a, b) => a.depth - b.depth).slice(0, MOST_SHOWN);
  const boxes = new Map([...own, type, ...shown].map((it) => [briefLine(it), box(it, it === type)]));

  const below = new Set([type, ...shown].map(briefLine));
  const links = own.map((base) => link(base, type));
  // The tool's tree has each descendant only on its shortest route, so each is asked for all its bases.
  for (const derived of shown) {
    for (const base of (await relativesOf(workspace, derived)).bases) {
      if (below.has(briefLine(base))) links.push(link(base, derived));
    }
  }
  const some = shown.length < descendants.length ? `the nearest ${shown.length} of ` : '';
  return layOut(boxes, links, `${counted(own.length, 'base')}, ${some}${counted(descendants.length, 'descendant')}`);
}

async function relativesOf(workspace: Workspace, type: Brief) {
  const { entries } = await workspace.call('get_type_hierarchy', { symbol: briefLine(type), limit: 0 });
  return {
    bases: entries.filter(({ relation, depth }) => relation === 'base' && depth === 1),
    descendants: entries.filter(({ relation }) => relation === 'derived'),
  };
}

function box(type: Brief, isCurrent: boolean): Box<Brief> {
  const { kind, signature, path, startLine } = type;
  const target = startLine > 0 ? type : undefined;
  return { label: displayName(type), kind, family: family(type), title: `${signature}\n${path}`, isCurrent, target };
}

function link(base: Brief, derived: Brief): Link {
  const isImplementation = base.kind === 'interface' && derived.kind !== 'interface';
  return { from: briefLine(base), to: briefLine(derived), style: isImplementation ? 'implements' : 'extends' };
}
