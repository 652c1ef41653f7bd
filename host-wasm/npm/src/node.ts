import { absolute, hostOs } from './disk.js';
import { DiskWatcher, type Freshness } from './watch/disk-watcher.js';
import { type OpenOptions, WasmWorkspace, type Workspace } from './workspace.js';

export interface DiskOptions extends Omit<OpenOptions, 'workspace' | 'provider'> {
  /** With `watch`, the default, and with `poll`, each call sees every write that finished before it. */
  freshness?: Freshness;
}

/** Opens a solution, a project or a folder on disk. Nothing is ever written there. */
export function openDiskWorkspace(path: string, { freshness, ...options }: DiskOptions = {}): Promise<Workspace> {
  const allowPaths = options.allowPaths?.map(absolute);
  const watcher = new DiskWatcher(freshness ?? 'watch');
  const all = { os: hostOs(), ...options, allowPaths, workspace: absolute(path), provider: watcher };
  return WasmWorkspace.open(all, { name: 'node', changes: watcher });
}
