import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { binary, environment, PATIENCE_MS } from './binary.mjs';

/** The cursor stands at the `|` of `needle`. Returns the line's number, and its text before the cursor. */
export function cursorIn(text, needle) {
  const at = text.indexOf(needle.replace('|', ''));
  assert.notEqual(at, -1, `no ${needle} in ${text}`);
  const lines = text.slice(0, at + needle.indexOf('|')).split(/\r?\n/);
  return { line: lines.length - 1, before: lines.at(-1) };
}

/**
 * A language client like those of agents. It escapes no URI, keeps a file's byte order mark, sends whole texts, watches
 * nothing, and answers every request of the server with "method not found".
 */
export class Terse {
  received = [];
  #child;
  #closed;
  #events = new EventEmitter();
  #texts = new Map();
  #ids = 0;

  constructor(scope, root, { encoding = 'utf-16', capabilities = {}, flags = [], program = binary, env } = {}) {
    this.root = root;
    this.encoding = encoding;
    const options = { env: env ?? environment(), timeout: PATIENCE_MS, stdio: ['pipe', 'pipe', 'ignore'] };
    this.#child = spawn(program, ['lsp', ...flags], /** @type {any} */ (options));
    this.#closed = once(this.#child, 'close');
    this.#child.stdin.on('error', () => {});
    this.#read();
    scope.after(() => this.#child.kill());
    const general = encoding === 'utf-8' ? { general: { positionEncodings: ['utf-8', 'utf-16'] } } : {};
    this.ready = this.request('initialize', { rootUri: this.uri(''), capabilities: { ...general, ...capabilities } });
    this.send({ method: 'initialized', params: {} });
  }

  #read() {
    let bytes = Buffer.alloc(0);
    this.#child.stdout.on('data', (chunk) => {
      bytes = Buffer.concat([bytes, chunk]);
      for (;;) {
        const header = /^Content-Length: (\d+)\r\n\r\n/.exec(bytes.subarray(0, 40).toString());
        const end = header && header[0].length + Number(header[1]);
        if (!header || !end || bytes.length < end) return;
        const message = JSON.parse(bytes.subarray(header[0].length, end).toString());
        bytes = bytes.subarray(end);
        if (message.method && 'id' in message) this.send({ id: message.id, error: { code: -32601, message: 'no' } });
        this.received.push(message);
        this.#events.emit('message');
      }
    });
  }

  send(message) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    this.#child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  /** Takes the first message that `matches`, whether it has come already or not. */
  async take(matches) {
    for (;;) {
      const at = this.received.findIndex(matches);
      if (at >= 0) return this.received.splice(at, 1)[0];
      const ended = this.#closed.then(() => 'ended');
      assert.notEqual(await Promise.race([once(this.#events, 'message'), ended]), 'ended');
    }
  }

  reply(method, params) {
    const id = ++this.#ids;
    this.send({ id, method, params });
    return this.take((message) => message.id === id && !message.method);
  }

  async request(method, params) {
    const { result, error } = await this.reply(method, params);
    assert.equal(error, undefined);
    return result;
  }

  uri(file) {
    return `file://${join(this.root, file)}`;
  }

  #text(path) {
    return this.#texts.get(path) ?? readFileSync(path, 'utf8');
  }

  open(file, text = readFileSync(join(this.root, file), 'utf8')) {
    this.#texts.set(join(this.root, file), text);
    this.send({ method: 'textDocument/didOpen', params: { textDocument: { uri: this.uri(file), version: 0, text } } });
  }

  /** In the buffer alone. */
  replace(file, old, text) {
    const path = join(this.root, file);
    this.#texts.set(path, this.#text(path).replace(old, text));
    const textDocument = { uri: this.uri(file), version: ++this.#ids };
    const contentChanges = [{ text: this.#text(path) }];
    this.send({ method: 'textDocument/didChange', params: { textDocument, contentChanges } });
    return textDocument.version;
  }

  place(file, needle) {
    const { line, before } = cursorIn(this.#text(join(this.root, file)), needle);
    const character = this.encoding === 'utf-8' ? Buffer.byteLength(before) : before.length;
    return { textDocument: { uri: this.uri(file) }, position: { line, character } };
  }

  at(method, file, needle, more = {}) {
    return this.request(method, { ...this.place(file, needle), ...more });
  }

  textAt(uri, { start, end }) {
    const path = fileURLToPath(uri);
    const text = this.#texts.get(path) ?? readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
    const line = text.split(/\r?\n/)[start.line];
    if (this.encoding === 'utf-16') return line.slice(start.character, end.character);
    return Buffer.from(line).subarray(start.character, end.character).toString();
  }

  /** The diagnostics that are pushed after an edit, each as its id and the text under it. */
  async diagnosticsAfter(file, old, text) {
    const version = this.replace(file, old, text);
    const { params } = await this.take((message) => message.params?.version === version);
    return params.diagnostics.map(({ code, range }) => `${code} ${this.textAt(params.uri, range)}`);
  }

  /** Returns the exit code. */
  async end() {
    assert.equal(await this.request('shutdown', {}), null);
    return this.exit();
  }

  async exit() {
    this.send({ method: 'exit', params: {} });
    return (await this.#closed)[0];
  }
}
