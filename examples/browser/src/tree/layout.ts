import type { Brief } from 'sharpscope';
import { displayName } from '../format';
import type { Hierarchy, TreeNode } from './hierarchy';

export const BOX_HEIGHT = 28;
export const LABEL_START = 30;
const ROW = 36;
const GAP = 40;
const MARGIN = 16;
/** Of the 12px monospace font of the labels. */
const CHARACTER_WIDTH = 7.25;
const LONGEST_LABEL = 42;

export interface Box {
  type: Brief;
  label: string;
  x: number;
  y: number;
  width: number;
}

export interface Layout {
  root: Box;
  boxes: Box[];
  /** From a base to what derives from it. */
  edges: [Box, Box][];
  width: number;
  height: number;
}

/** Left to right, with one row a leaf. */
export function layOut({ bases, root: tree }: Hierarchy): Layout {
  const boxes = bases.map(measure);
  const baseBoxes = [...boxes];
  const edges: Layout['edges'] = [];
  let rows = 0;

  const place = ({ type, children }: TreeNode, x: number, columnWidth = 0): Box => {
    const box = { ...measure(type), x };
    boxes.push(box);
    // Only siblings that have children need to clear each other, as their edges never pass a leaf's row.
    const forks = children.filter((child) => child.children.length > 0).map((child) => measure(child.type).width);
    const next = x + Math.max(box.width, columnWidth) + GAP;
    const placed = children.map((child) => place(child, next, Math.max(0, ...forks)));
    const [first, last] = [placed[0], placed.at(-1)];
    box.y = first && last ? (first.y + last.y) / 2 : rows++ * ROW;
    for (const child of placed) edges.push([box, child]);
    return box;
  };
  const root = place(tree, MARGIN + Math.max(0, ...baseBoxes.map(({ width }) => width + GAP)));

  for (const [index, base] of baseBoxes.entries()) {
    base.x = root.x - GAP - base.width;
    base.y = root.y + (index - (bases.length - 1) / 2) * ROW;
    edges.push([base, root]);
  }
  const top = Math.min(...boxes.map(({ y }) => y));
  for (const box of boxes) box.y += MARGIN - top;
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + MARGIN;
  return { root, boxes, edges, width, height: Math.max(...boxes.map(({ y }) => y)) + BOX_HEIGHT + MARGIN };
}

function measure(type: Brief): Box {
  const name = displayName(type);
  const label = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
  return { type, label, x: 0, y: 0, width: Math.ceil(LABEL_START + label.length * CHARACTER_WIDTH + 10) };
}
