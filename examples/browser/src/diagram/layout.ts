import { Graph, layout, type Point } from '@dagrejs/dagre';

export interface Box<Target> {
  label: string;
  kind: string;
  /** Chooses the colour, and the letter before the label. */
  family: string;
  title: string;
  isCurrent: boolean;
  /** What a click leads to. A library's type has nothing. */
  target?: Target;
}

export interface Link {
  /** Keys of boxes. It runs from left to right. */
  from: string;
  to: string;
  style: 'extends' | 'implements' | 'calls' | 'may-call';
  label?: string;
}

/** `x` and `y` are of its middle. */
export interface PlacedBox<Target> extends Box<Target>, Point {
  width: number;
}

export interface Edge extends Link {
  points: Point[];
  labelAt: Point;
  title: string;
}

export interface Diagram<Target> {
  boxes: PlacedBox<Target>[];
  edges: Edge[];
  width: number;
  height: number;
  note: string;
}

export const BOX_HEIGHT = 28;
export const LABEL_START = 30;
/** Of the 12px monospace font of the labels. */
const CHARACTER_WIDTH = 7.25;
const LONGEST_LABEL = 48;

/** It runs in the worker, since a large graph takes a while. */
export function layOut<Target>(boxes: Map<string, Box<Target>>, links: Link[], note: string): Diagram<Target> {
  // The keys are the user's text, and the graph would take one such as `__proto__` for its own.
  const ids = new Map([...boxes.keys()].map((key, index) => [key, `n${index}`]));
  const idOf = (key: string) => ids.get(key) ?? '';
  const distinct = new Map(links.map((link) => [`${idOf(link.from)} ${idOf(link.to)}`, link]));
  const drawn = [...distinct.values()].filter(({ from, to }) => from !== to);

  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 8, edgesep: 8, ranksep: 44, marginx: 16, marginy: 16 });
  for (const [key, { label }] of boxes) {
    graph.setNode(idOf(key), { width: LABEL_START + widthOf(label) + 10, height: BOX_HEIGHT });
  }
  for (const { from, to, label } of drawn) {
    graph.setEdge(idOf(from), idOf(to), label ? { width: widthOf(label) * 0.85, height: 26, labelpos: 'c' } : {});
  }
  if (boxes.size > 0) layout(graph);

  // dagre centres a column's boxes. Here they start at its left, and edges bend only between columns, clear of them.
  const columnWidths = new Map<number, number>();
  for (const id of ids.values()) {
    const { x, width } = graph.node(id);
    columnWidths.set(x, Math.max(width, columnWidths.get(x) ?? 0));
  }
  const across = ({ x, y }: Point): [Point, Point] => {
    const half = (columnWidths.get(x) ?? 0) / 2;
    return [
      { x: x - half, y },
      { x: x + half, y },
    ];
  };
  const place = (key: string) => {
    const node = graph.node(idOf(key));
    const [left, columnEnd] = across(node);
    return { left, right: { x: left.x + node.width, y: left.y }, columnEnd, width: node.width };
  };
  return {
    boxes: [...boxes].map(([key, box]) => {
      const { left, width } = place(key);
      return { ...box, label: shortened(box.label), x: left.x + width / 2, y: left.y, width };
    }),
    edges: drawn.map((link) => {
      const { points, x = 0, y = 0 } = graph.edge(idOf(link.from), idOf(link.to));
      const from = place(link.from);
      const bends: Point[] = points.slice(1, -1).filter((point: Point) => link.label || columnWidths.has(point.x));
      return {
        ...link,
        label: link.label && shortened(link.label),
        labelAt: { x, y },
        title: `${boxes.get(link.from)?.label} → ${boxes.get(link.to)?.label}`,
        points: [from.right, from.columnEnd, ...bends.flatMap(across), place(link.to).left],
      };
    }),
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    note,
  };
}

function shortened(label: string): string {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
}

function widthOf(label: string): number {
  return Math.ceil(shortened(label).length * CHARACTER_WIDTH);
}
