import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './binary.mjs';
import { needs } from './outside.mjs';

export const sources = process.env.PYTHONNET_SOURCES ?? join(checkout, 'target/fixtures/pythonnet-3.0.5');
/** For a test that reads them. */
export const options = needs("pythonnet's sources, which `cargo xtask test e2e` downloads", existsSync(sources));
