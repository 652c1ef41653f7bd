#!/usr/bin/env node
import { findNativeBinary, runNative } from './native.js';

const host = process.env.SHARPSCOPE_HOST || 'auto';
const binary = host === 'wasm' ? undefined : findNativeBinary();
if (!['auto', 'native', 'wasm'].includes(host) || (host === 'native' && !binary)) {
  const cause = host === 'native' ? 'no native package is installed' : 'that is neither native nor wasm';
  console.error(`SHARPSCOPE_HOST is "${host}", but ${cause}\nnext: unset it, or set it to wasm`);
  process.exitCode = 1;
} else if (!binary || !(await runNative(binary, host === 'native'))) {
  const { run } = await import('./commands.js');
  process.exitCode = await run(process.argv.slice(2));
}
