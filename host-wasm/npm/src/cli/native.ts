import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';

/** The binary of this platform's optional package, if that is installed. */
export function findNativeBinary(): string | undefined {
  const program = process.platform === 'win32' ? 'sharpscope.exe' : 'sharpscope';
  try {
    return createRequire(import.meta.url).resolve(`sharpscope-${process.platform}-${process.arch}/${program}`);
  } catch {
    return undefined;
  }
}

/** Runs it on our own standard streams. False if it cannot start here and the module should stand in. */
export function runNative(binary: string, isRequired: boolean): Promise<boolean> {
  const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
  child.once('spawn', () => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  });
  return new Promise((resolve) => {
    child.once('error', (error) => {
      console.error(`${binary} cannot start: ${error.message}${isRequired ? '' : '; using the WebAssembly module'}`);
      process.exitCode = 1;
      resolve(isRequired);
    });
    child.once('exit', (code, signal) => {
      process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
      resolve(true);
    });
  });
}
