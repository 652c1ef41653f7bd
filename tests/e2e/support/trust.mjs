import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { PATIENCE_MS } from './binary.mjs';
import { folderWith } from './workspace.mjs';

export const NO_FEEDS = { 'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>' };
export const root = process.env.DOTNET_ROOT;
export const everything = (folder) => readdirSync(folder, { recursive: true }).sort();

/**
 * Each server has a temporary folder of its own, which marks all the processes that it starts.
 * @param {string[]} flags
 */
export function trusting(flags = []) {
  const temporary = folderWith();
  const env = { DOTNET_ROOT: root, HOME: folderWith(), TMPDIR: temporary, PATH: '/usr/bin:/bin' };
  return { temporary, env, flags: ['--trust', ...flags] };
}

export function processesUsing(temporary) {
  const uses = (id) => {
    try {
      return readFileSync(`/proc/${id}/environ`, 'utf8').includes(`TMPDIR=${temporary}`);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name) && uses(name));
}

export async function until(condition) {
  for (const end = Date.now() + PATIENCE_MS; !condition(); await pause(20)) assert.ok(Date.now() < end, `${condition}`);
}
