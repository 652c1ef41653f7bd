import { createRequire } from 'node:module';

/** The binary of this platform's optional package, if that is installed. */
export function findNativeBinary(): string | undefined {
  const program = process.platform === 'win32' ? 'sharpscope.exe' : 'sharpscope';
  const name = `sharpscope-${process.platform}-${process.arch}`;
  // An installer that ignores `libc` brings both, and the one for musl is static and runs anywhere.
  for (const candidate of [`${name}-musl`, name]) {
    try {
      return createRequire(import.meta.url).resolve(`${candidate}/${program}`);
    } catch {
      // It is not installed.
    }
  }
  return undefined;
}

/** Runs it on our own standard streams. False if it cannot start here and the module should stand in. */
export async function runNative(binary: string, isRequired: boolean): Promise<boolean> {
  const [{ spawn }, { constants }] = await Promise.all([import('node:child_process'), import('node:os')]);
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
