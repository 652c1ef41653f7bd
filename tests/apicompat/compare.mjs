// @ts-check
// Compares what `compare_api` finds with what the SDK's ApiCompat does. Each side is an assembly or a folder of them.
// With a workspace and the two revisions that they were built from, it judges the comparison of those too.
//
//     DOTNET_ROOT=... node tests/apicompat/compare.mjs BEFORE AFTER [WORKSPACE REVISION REVISION]
import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { output } from '../e2e/support/binary.mjs';
import { assembliesIn } from '../e2e/support/csc.mjs';
import { appWith, folderWith } from '../e2e/support/workspace.mjs';
import { apiCompat } from './apicompat.mjs';

/**
 * @typedef {import('./apicompat.mjs').Finding} Finding
 * @typedef {{ effect: string, assembly: string, id: string, reason: string, rule: string | null }} Difference
 * @typedef {object} Agreement Each entry is a rule and a documentation id.
 * @property {string[]} both
 * @property {string[]} onlyTheirs
 * @property {string[]} onlyOurs
 * @property {string[]} harmless Those of `both` that we say break no caller.
 * @property {string[]} beyond Our breaks for which ApiCompat has no rule, each with its reason.
 */

/** @type {(workspace: string, question: object, env?: object) => Difference[]} */
function ask(workspace, question, env) {
  const words = ['call', 'compare_api', JSON.stringify({ ...question, limit: 0 }), '--json', '--workspace', workspace];
  const variables = { PATH: process.env.PATH, DOTNET_ROOT: process.env.DOTNET_ROOT, ...env };
  return JSON.parse(output([...words, '--toolsets', 'analyze'], { env: variables })).differences.entries;
}

/** @type {(before: string[], after: string[]) => Difference[]} As two versions of one package. */
export function ofAssemblies(before, after) {
  const filed = (/** @type {string} */ version, /** @type {string[]} */ files) =>
    files.map((file) => [`compared/${version}/lib/net10.0/${basename(file)}`, readFileSync(file)]);
  const packages = folderWith(Object.fromEntries([...filed('1.0.0', before), ...filed('2.0.0', after)]));
  return ask(appWith({ 'A.cs': '' }), { package: 'compared', before: '1.0.0' }, { NUGET_PACKAGES: packages });
}

/** @type {(workspace: string, before: string, after: string) => Difference[]} */
export const ofRevisions = (workspace, before, after) => ask(workspace, { before, after });

/** @type {(list: string) => string} */
function withoutLastParameter(list) {
  let depth = 0;
  for (let at = list.length - 2; at > 0; at--) {
    depth += Number('}]'.includes(list[at])) - Number('{['.includes(list[at]));
    if (list[at] === ',' && depth === 0) return `${list.slice(0, at)})`;
  }
  return '';
}

/** @type {(id: string) => string} ApiCompat names accessors, parameters and an assembly's version. */
function declarationOf(id) {
  const owner = id.replace(/(``\d+:.*|\$\d+|, Version=.*)$/, '');
  const [, type, role, name, parameters = ''] = /^M:([^(]*)\.(get|set|add|remove)_([^.(]+)(\(.*\))?$/.exec(owner) ?? [];
  if (role === 'get') return `P:${type}.${name}${parameters}`;
  if (role === 'set') return `P:${type}.${name}${withoutLastParameter(parameters)}`;
  return role ? `E:${type}.${name}` : owner;
}

/** @type {(theirs: Finding[], ours: Difference[]) => Agreement} */
export function agreement(theirs, ours) {
  const delegates = theirs.flatMap(({ id }) => /^(M:[^(]*)\.Invoke(\(|$)/.exec(id)?.[1] ?? []);
  const repeatsInvoke = (/** @type {Finding} */ { id }) =>
    delegates.some((type) => id.startsWith(`${type}.BeginInvoke(`) || id.startsWith(`${type}.EndInvoke(`));
  // CP0003 is about an assembly's version and key, which are no part of its API.
  const judged = theirs.filter((it) => it.rule !== 'CP0003' && !repeatsInvoke(it));
  const expected = new Set(judged.map(({ rule, id }) => `${rule} ${declarationOf(id)}`));
  const line = (/** @type {Difference} */ { rule, id, assembly }) => `${rule} ${id || assembly}`;
  const found = new Set(ours.filter(({ rule }) => rule).map(line));
  const breaking = ours.filter(({ effect }) => effect === 'breaking');
  const both = [...expected].filter((it) => found.has(it));
  return {
    both,
    onlyTheirs: [...expected].filter((it) => !found.has(it)),
    onlyOurs: [...found].filter((it) => !expected.has(it)),
    harmless: both.filter((it) => !breaking.some((difference) => line(difference) === it)),
    beyond: breaking.filter(({ rule }) => !rule).map(({ id, assembly, reason }) => `${id || assembly} ${reason}`),
  };
}

/** @type {(title: string, result: Agreement) => void} */
function report(title, { both, ...others }) {
  const counts = Object.entries(others).map(([name, entries]) => `${name} ${entries.length}`);
  console.log(`${title}: both ${both.length}, ${counts.join(', ')}`);
  for (const [name, entries] of Object.entries(others)) for (const entry of entries) console.log(`  ${name}: ${entry}`);
  if (others.onlyTheirs.length + others.onlyOurs.length > 0) process.exitCode = 1;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [first, second, workspace, since, until] = process.argv.slice(2);
  if (!second || (workspace && !until))
    throw new Error('usage: compare.mjs BEFORE AFTER [WORKSPACE REVISION REVISION]');
  const [before, after] = [resolve(first), resolve(second)].map((it) =>
    statSync(it).isDirectory() ? assembliesIn(it) : [it],
  );
  const theirs = apiCompat(before, after);
  report('assemblies', agreement(theirs, ofAssemblies(before, after)));
  if (workspace) report('revisions', agreement(theirs, ofRevisions(resolve(workspace), since, until)));
}
