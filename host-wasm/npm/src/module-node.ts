import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

export const MAY_BLOCK: boolean = true;

export async function compileModule(): Promise<WebAssembly.Module> {
  const file = openSync(new URL('./generated/sharpscope.wasm', import.meta.url), 'r');
  const { size } = fstatSync(file);
  // V8 keeps a copy of its own. Ours is as large as a small solution, and only a resizable buffer can be given back
  // without waiting for the collector.
  const buffer = new ArrayBuffer(size, { maxByteLength: size });
  try {
    const bytes = new Uint8Array(buffer, 0, size);
    return new WebAssembly.Module(bytes.subarray(0, readSync(file, bytes)));
  } finally {
    buffer.resize(0);
    closeSync(file);
  }
}
