import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { absolute, hostOs, isFolder } from '../disk.js';

const LARGEST_SETTINGS = 1 << 20;

/** What the module asks while it reads the command line: `Machine` in `core/hosting/src/cli/machine.rs`, and how we were started. */
export const machine = {
  os: hostOs(),
  program: process.execPath,
  script: fileURLToPath(new URL('./main.js', import.meta.url)),
  nativePackage: `sharpscope-${process.platform}-${process.arch}`,
  variable: (name: string): string | undefined => process.env[name],
  homeFolder(): string | undefined {
    try {
      return homedir();
    } catch {
      // A container's user may have none.
      return undefined;
    }
  },
  absolute,
  exists: existsSync,
  isFolder,
  read(path: string): Uint8Array | undefined {
    try {
      // Opening a pipe would block for good.
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= LARGEST_SETTINGS ? readFileSync(path) : undefined;
    } catch {
      return undefined;
    }
  },
};
