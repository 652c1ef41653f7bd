import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { binary, environment, PATIENCE_MS } from './binary.mjs';
import { cursorIn } from './terse.mjs';
import { folderWith } from './workspace.mjs';

/** Headless Neovim as a language client, with the methods of `Terse`. */
export class Neovim {
  #child;
  #lines;
  #stderr = '';

  constructor(scope, root, { encoding, program }) {
    this.root = root;
    const script = fileURLToPath(new URL('neovim.lua', import.meta.url));
    const options = { env: environment({ HOME: folderWith() }), timeout: PATIENCE_MS };
    this.#child = spawn(program, ['--clean', '--headless', '-l', script, binary, root, encoding], options);
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#child.stderr.on('data', (chunk) => {
      this.#stderr += chunk;
    });
    scope.after(() => this.#child.kill('SIGKILL'));
  }

  async #run(...words) {
    this.#child.stdin.write(`${JSON.stringify(words)}\n`);
    const { value, done } = await this.#lines.next();
    assert.ok(!done, this.#stderr);
    return JSON.parse(value).result ?? null;
  }

  async #cursor(file, needle) {
    const { line, before } = cursorIn(await this.#run('text', file), needle);
    return [line, Buffer.byteLength(before)];
  }

  uri(file) {
    return pathToFileURL(join(this.root, file)).href;
  }

  open(file) {
    return this.#run('open', file);
  }

  request(method, params) {
    return this.#run('request', method, params);
  }

  async at(method, file, needle, more = {}) {
    return this.request(method, { ...(await this.#run('place', ...(await this.#cursor(file, needle)))), ...more });
  }

  textAt(uri, range) {
    return this.#run('textAt', uri, range);
  }

  async replace(file, old, text) {
    await this.#run('replace', ...(await this.#cursor(file, `|${old}`)), Buffer.byteLength(old), text);
  }

  async diagnosticsAfter(file, old, text) {
    await this.replace(file, old, text);
    return this.#run('diagnostics');
  }

  end() {
    return this.#run('stop');
  }
}
