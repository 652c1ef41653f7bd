import { execFileSync, spawnSync } from 'node:child_process';
import { needs } from './outside.mjs';

export const NEEDS_GIT = needs('git', spawnSync('git', ['--version']).status === 0);

export const git = (folder, ...words) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.org', ...words], { cwd: folder });

/** Commits all that is in the folder, which becomes a repository if it is none. */
export function commit(folder) {
  git(folder, 'init', '--quiet');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Save');
  return folder;
}
