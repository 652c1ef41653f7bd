import { SharpscopeError, type Tools, type Workspace } from 'sharpscope';
import { counted } from '../format';
import { lineOf, type Place } from '../place';
import { type Box, type Diagram, type Link, layOut } from './layout';

export type FlowStart = { endpoint: string } | { symbol: string };
type Step = Tools['trace_flow']['result']['steps']['entries'][number];

const MOST_STEPS = 100;

/** `trace_flow` both ways in one picture: from the entry points to the start, and on to what it reaches. */
export async function flowOf(workspace: Workspace, start: FlowStart): Promise<Diagram<Place>> {
  const boxes = new Map<string, Box<Place>>();
  const links: Link[] = [];
  let isCutShort = false;
  for (const direction of 'symbol' in start ? ['up', 'down'] : ['down']) {
    const { entries, notes } = await trace(workspace, start, direction);
    const steps = nearest(entries);
    isCutShort ||= steps.length < entries.length || notes.some((note) => note.includes('too large'));
    const above: string[] = [];
    for (const [index, step] of steps.entries()) {
      // A type stands for all its members, of which most lead nowhere.
      const isAlone = step.depth === 0 && !steps[index + 1]?.depth;
      if (isAlone) continue;
      const key = `${step.name} ${step.path} ${step.line}`;
      if (step.depth === 0 || !boxes.has(key)) boxes.set(key, box(step));
      above[step.depth] = key;
      const parent = above[step.depth - 1];
      if (!parent) continue;
      const ends = direction === 'up' ? { from: key, to: parent } : { from: parent, to: key };
      const label = step.message ?? step.convention ?? undefined;
      links.push({ ...ends, label, style: step.proved ? 'calls' : 'may-call' });
    }
  }
  return layOut(boxes, links, `${isCutShort ? 'the nearest ' : ''}${counted(boxes.size, 'step')}`);
}

async function trace(workspace: Workspace, start: FlowStart, direction: string) {
  try {
    return (await workspace.call('trace_flow', { ...start, direction, limit: 0 })).steps;
  } catch (error) {
    const hasNoCode = error instanceof SharpscopeError && error.cause.endsWith('has no code to trace');
    if (hasNoCode) return { entries: [], notes: [] };
    throw error;
  }
}

/** Whole levels of a large tree, as many as fit. */
function nearest(steps: Step[]): Step[] {
  const firstLeftOut = steps.map(({ depth }) => depth).sort((a, b) => a - b)[MOST_STEPS];
  if (firstLeftOut === undefined) return steps;
  if (firstLeftOut > 1) return steps.filter(({ depth }) => depth < firstLeftOut);
  return steps.filter(({ depth }) => depth <= 1).slice(0, MOST_STEPS);
}

function box({ name, kind, path, line, depth }: Step): Box<Place> {
  const target = path ? lineOf(path, line) : undefined;
  const title = path ? `${name}\n${path} L${line}` : name;
  return { label: name, kind, family: kind, title, isCurrent: depth === 0, target };
}
