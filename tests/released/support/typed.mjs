// @ts-check
import { assertFacts, recorded } from './record.mjs';

/**
 * Asserts that each call in results.json still gives the fields that it gave, with the same values.
 * @param {string} root
 * @param {(tool: string, args: object) => Promise<unknown>} call
 */
export async function assertTypedResults(root, call) {
  const calls = [];
  for (const { tool, args } of JSON.parse(recorded('results.json'))) {
    calls.push({ tool, args, result: portable(await call(tool, args), root) });
  }
  assertFacts('results.json', calls);
}

/**
 * Without what differs between machines, and without tokens that are only ever handed back.
 * @type {(result: unknown, root: string) => unknown}
 */
export function portable(result, root) {
  return JSON.parse(JSON.stringify(result), (name, value) => {
    if (typeof value !== 'string') return value;
    return /cursor|snapshot/i.test(name) ? '…' : value.replaceAll(root, () => '$ROOT');
  });
}
