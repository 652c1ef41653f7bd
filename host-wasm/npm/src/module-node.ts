import { readFileSync } from 'node:fs';

export const MAY_BLOCK: boolean = true;

export async function compileModule(): Promise<WebAssembly.Module> {
  return new WebAssembly.Module(readFileSync(new URL('./generated/sharpscope.wasm', import.meta.url)));
}
