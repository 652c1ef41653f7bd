import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
/** Not the root, to prove that the page can be served from any folder. */
const PREFIX = '/some/folder/';

export const example = (path) => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url));

export function builtPage() {
  const folder = process.env.SHARPSCOPE_PAGE || example('browser/dist');
  if (existsSync(join(folder, 'index.html'))) return folder;
  throw new Error(`${folder} has no page: run npm run build in examples/browser`);
}

export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = ['chromium', 'chromium-browser'].flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.SHARPSCOPE_CHROMIUM || paths.find((path) => existsSync(path));
}

export function launch(executablePath) {
  const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--no-first-run', ...quiet] });
}

/** Serves a folder on loopback, and records each request. */
export async function serve(folder) {
  const requests = [];
  const server = createServer(async ({ method, url, headers }, response) => {
    requests.push({ method, url, headers });
    const { pathname } = new URL(url, 'http://localhost');
    const name = pathname.slice(PREFIX.length) || 'index.html';
    const body = pathname.startsWith(PREFIX) && (await readFile(join(folder, name)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(name)] ?? 'application/octet-stream' });
    response.end(body || '');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${PREFIX}`, requests, close };
}
