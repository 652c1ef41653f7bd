import { readFileSync } from 'node:fs';

export async function compileModule(): Promise<WebAssembly.Module> {
  return new WebAssembly.Module(readFileSync(new URL('./generated/sharpscope.wasm', import.meta.url)));
}
