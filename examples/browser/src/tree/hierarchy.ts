import type { Brief, TreeLine } from 'sharpscope';
import type { Analysis } from '../analysis/analysis';
import { isSameType } from '../format';

export interface TreeNode {
  type: Brief;
  children: TreeNode[];
}

export interface Hierarchy {
  /** Those direct bases that the solution declares. */
  bases: Brief[];
  root: TreeNode;
  descendants: number;
  shown: number;
}

const MOST_SHOWN = 400;
const MOST_BASE_CANDIDATES = 24;

export async function hierarchyOf(type: Brief, types: readonly Brief[], analysis: Analysis): Promise<Hierarchy> {
  const lines = await descendantsOf(type, analysis);
  const root: TreeNode = { type, children: [] };
  const ancestors = [root];
  for (const line of lines.slice(0, MOST_SHOWN)) {
    const node = { type: line, children: [] };
    ancestors[line.depth - 1]?.children.push(node);
    ancestors[line.depth] = node;
  }
  const bases = await basesOf(type, types, analysis);
  return { bases, root, descendants: lines.length, shown: Math.min(lines.length, MOST_SHOWN) };
}

async function descendantsOf(type: Brief, analysis: Analysis): Promise<TreeLine[]> {
  const args = { typeDeclaration: type.signature, namespaceName: type.namespace, limit: 0 };
  const { entries } = await analysis.query('find_inheritance', args);
  // Types with the same declaration line each have a tree in the answer.
  let isOurs = false;
  return entries.filter((line) => {
    if (line.depth === 0) isOurs = isSameType(line, type);
    return isOurs && line.depth > 0;
  });
}

/** The tool only looks downward, so it is asked about each type that the base list might name. */
async function basesOf(type: Brief, types: readonly Brief[], analysis: Analysis): Promise<Brief[]> {
  const names = new Set(type.signature.split(' : ')[1]?.match(/[\p{L}\p{N}_]+/gu));
  const bases: Brief[] = [];
  for (const candidate of types.filter(({ name }) => names.has(name)).slice(0, MOST_BASE_CANDIDATES)) {
    const lines = await descendantsOf(candidate, analysis);
    if (lines.some((line) => line.depth === 1 && isSameType(line, type))) bases.push(candidate);
  }
  return bases;
}
