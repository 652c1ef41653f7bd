import { type Brief, SharpscopeError, type Workspace } from 'sharpscope';
import { briefLine } from '../format';
import type { Place } from '../place';

/** Where a type is declared: in several places, if it is partial. */
export async function partsOf(workspace: Workspace, type: Brief): Promise<Place[]> {
  const [summary] = (await workspace.call('get_symbol', { symbol: [briefLine(type)] })).entries;
  const parts: Place[] = [];
  for (const place of summary?.view === 'summary' ? summary.places : []) {
    const [, path, start, end] = /^(.+) L(\d+)-(\d+)$/s.exec(place) ?? [];
    if (path) parts.push({ path, startLine: Number(start), endLine: Number(end) });
  }
  return parts.length > 0 ? parts : [type];
}

/** The innermost of `types` around a line. Line 0 stands for the file, and so for its first type. */
export async function typeAt(
  workspace: Workspace,
  types: readonly Brief[],
  path: string,
  line: number,
): Promise<Brief | undefined> {
  const kinds = new Set(types.map(({ kind }) => kind));
  const declared = (await outlineOf(workspace, path)).filter(({ kind }) => kinds.has(kind));
  const part = line === 0 ? declared[0] : declared.findLast((it) => it.startLine <= line && line <= it.endLine);
  if (!part) return undefined;

  const isPart = (place: Place) => place.path === part.path && place.startLine === part.startLine;
  const whole = types.find((type) => isPart(type) && type.signature === part.signature);
  if (whole) return whole;
  // The list has only the first part of a partial type, under the signature of all its parts.
  const candidates = types.filter((it) => it.namespace === part.namespace && part.signature.includes(it.name));
  for (const type of candidates) {
    if ((await partsOf(workspace, type)).some(isPart)) return type;
  }
  // XAML and Web Forms add to a class without counting among its parts.
  const [named, rival] = candidates.filter(({ name }) => `${part.signature} `.includes(`class ${name} `));
  return rival ? undefined : named;
}

async function outlineOf(workspace: Workspace, path: string) {
  try {
    return (await workspace.call('get_outline', { path, depth: 0, limit: 0 })).declarations.entries.filter(
      // For a project's or a solution's file, the outline is that of all its sources.
      (line) => line.path === path,
    );
  } catch (error) {
    const isNoSource = error instanceof SharpscopeError && ['not_found', 'invalid_args'].includes(error.code);
    if (isNoSource) return [];
    throw error;
  }
}
