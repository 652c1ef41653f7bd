import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { absolute, hostOs, isFolder } from '../disk.js';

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
};
