import { readFileSync } from 'node:fs';

export const MAY_BLOCK: boolean = true;

export async function compileModule(hasFSharp: boolean): Promise<WebAssembly.Module> {
  const name = hasFSharp ? 'sharpscope-fsharp.wasm' : 'sharpscope.wasm';
  return new WebAssembly.Module(readFileSync(new URL(`./generated/${name}`, import.meta.url)));
}
