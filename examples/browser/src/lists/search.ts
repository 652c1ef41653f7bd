import type { Brief } from 'sharpscope';
import { displayName, ownName } from '../format';

const collator = new Intl.Collator('en');

/** Prepares the keys once, so that a keystroke is one pass over them. */
export function searcher(types: readonly Brief[]): (query: string, kind: string) => Brief[] {
  const entries = types
    .toSorted((a, b) => collator.compare(a.name, b.name))
    .map((type) => {
      const name = ownName(type).toLowerCase();
      const humps = type.name.replace(/\P{Lu}/gu, '').toLowerCase();
      return { type, name, humps, full: `${type.namespace}.${displayName(type)}`.toLowerCase() };
    });
  type Entry = (typeof entries)[number];

  return (query, kind) => {
    const wanted = query.trim().toLowerCase();
    const words = wanted.split(/\s+/);
    const tests: ((entry: Entry) => boolean)[] = [
      ({ name }) => name.startsWith(wanted),
      ({ name }) => name.includes(wanted),
      ({ humps }) => humps.startsWith(wanted),
      ({ full }) => words.every((word) => full.includes(word)),
    ];
    const ranks = tests.map((): Brief[] => []);
    for (const entry of entries) {
      if (!kind || entry.type.kind === kind) ranks[tests.findIndex((test) => test(entry))]?.push(entry.type);
    }
    return ranks.flat();
  };
}
