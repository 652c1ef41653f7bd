import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { binary, checkout, PATIENCE_MS } from '../../e2e/support/binary.mjs';
import { folderWith, GIT, write } from '../../e2e/support/workspace.mjs';

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export const { version } = readJson(checkout, 'host-wasm/npm/package.json');
export const platformPackage = `sharpscope-${process.platform}-${process.arch}`;

export function inDist(name) {
  const path = resolve(process.env.SHARPSCOPE_DIST ?? join(checkout, 'dist'), name);
  assert.ok(existsSync(path), `${path} does not exist: run \`cargo xtask dist\` or set SHARPSCOPE_DIST`);
  return path;
}

export const nativeBinary = process.env.SHARPSCOPE_ONLY_NATIVE ? binary : inDist('sharpscope');

/** A new folder outside the checkout, in which npm has installed the package and any `others` from dist. */
export function install(...others) {
  const folder = folderWith({ 'package.json': '{ "private": true, "type": "module" }' });
  const tarballs = ['sharpscope', ...others].map((name) => inDist(`${name}-${version}.tgz`));
  // A platform package must come from dist, never from a registry.
  const flags = ['--omit=optional', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', ...flags, ...tarballs], { cwd: folder, timeout: PATIENCE_MS });
  return folder;
}

/** The installed library and the MCP SDK, resolved as a consumer's imports would be. */
export function importInstalled() {
  const folder = install();
  const modules = ['sharpscope', 'sharpscope/node', '@modelcontextprotocol/server'];
  write(folder, { 'all.js': modules.map((name) => `export * from '${name}';\n`).join('') });
  return import(pathToFileURL(join(folder, 'all.js')));
}

/** A copy, so that the workspace root does not depend on where the checkout lies. */
export function copyOf(folder) {
  const root = folderWith(GIT);
  cpSync(join(checkout, folder), root, { recursive: true });
  return root;
}

export const copyOfExample = (name) => copyOf(join('examples', name));

export const copyOfShop = () => copyOfExample('shop');
