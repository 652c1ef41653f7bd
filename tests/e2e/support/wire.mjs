import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { binary, environment, PATIENCE_MS } from './binary.mjs';

export const initialize = (protocolVersion = '2025-11-25') => ({
  id: 'hello',
  method: 'initialize',
  params: { protocolVersion, capabilities: {}, clientInfo: { name: 'wire', version: '1' } },
});
export const initialized = { method: 'notifications/initialized' };
export const listTypes = (id, _meta) => ({
  id,
  method: 'tools/call',
  params: { name: 'list_classes_in_namespace', arguments: { limit: 1 }, _meta },
});

/** Bare JSON-RPC, for what the official client cannot send. */
export class Wire {
  received = [];
  stderr = '';
  #child;
  #lines;
  #closed;

  constructor(t, workspace) {
    const options = { env: environment(), timeout: PATIENCE_MS, killSignal: 'SIGKILL' };
    this.#child = spawn(binary, ['--workspace', workspace], options);
    this.#closed = once(this.#child, 'close');
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#child.stderr.on('data', (chunk) => {
      this.stderr += chunk;
    });
    // A server that ended shows as a missing reply, with its stderr.
    this.#child.stdin.on('error', () => {});
    t.after(() => this.#child.kill());
  }

  /** Sends the messages in one write, without waiting for replies. */
  send(...messages) {
    this.write(messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
  }

  write(bytes) {
    this.#child.stdin.write(bytes);
  }

  async handshake() {
    this.send(initialize(), initialized);
    await this.reply('hello');
  }

  async reply(id) {
    for (;;) {
      const reply = this.received.find((message) => message.id === id && !message.method);
      if (reply) return reply;
      const { value, done } = await this.#lines.next();
      assert.ok(!done, `the server ended before answering ${id}: ${this.stderr}`);
      const message = JSON.parse(value);
      assert.equal(message.jsonrpc, '2.0');
      this.received.push(message);
    }
  }

  async closeStdin() {
    this.#child.stdin.end();
    const [status, signal] = await this.#closed;
    return { status, signal };
  }
}
