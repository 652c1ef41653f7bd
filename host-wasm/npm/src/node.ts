import { absolute, diskProvider, hostOs } from './disk.js';
import { type OpenOptions, openWorkspace, type Workspace } from './workspace.js';

/** Opens a solution, a project or a folder on disk. Nothing is ever written there. */
export function openDiskWorkspace(
  path: string,
  options: Omit<OpenOptions, 'workspace' | 'provider'> = {},
): Promise<Workspace> {
  const allowPaths = options.allowPaths?.map(absolute);
  return openWorkspace({ os: hostOs(), ...options, allowPaths, workspace: absolute(path), provider: diskProvider });
}
