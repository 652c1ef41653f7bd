export async function compileModule(): Promise<WebAssembly.Module> {
  // Bundlers know this form, and copy the file.
  const response = await fetch(new URL('./generated/sharpscope.wasm', import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
