/** `wine` or `qemu`, where the binary is a script that starts another platform's. */
const emulator = process.env.SHARPSCOPE_EMULATOR;

export const isWine = emulator === 'wine';

/** Whether the server is the one for Windows. */
export const isWindows = isWine || process.platform === 'win32';

/** Test options for a test that needs something of Unix. */
export const onlyUnix = (what) => (isWindows ? { skip: `needs Unix for ${what}` } : {});

/** One of our absolute paths, as the server spells it. Wine has the whole file system as `Z:`. */
export const asServerHas = (path) => (isWine ? `Z:${path}` : path.replaceAll('\\', '/'));
