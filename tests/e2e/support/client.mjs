import assert from 'node:assert/strict';
import { tmpdir } from 'node:os';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { binary, environment, PATIENCE_MS } from './binary.mjs';

export const NO_MATCH = '(no match)';

/** The built server behind the official client. Every call also checks the rules that hold for all tools. */
class Server {
  constructor(client) {
    this.client = client;
  }

  /** The text blocks of a call that must succeed. */
  async call(name, args = {}) {
    const { isError, blocks } = await this.#answer(name, args);
    assert.ok(!isError, blocks.join('\n'));
    return blocks;
  }

  /** The only block of a call that must succeed. */
  async text(name, args) {
    const blocks = await this.call(name, args);
    assert.equal(blocks.length, 1, JSON.stringify(blocks));
    return blocks[0];
  }

  /** The text of a call that must fail with `code`. */
  async error(code, name, args = {}) {
    const { isError, blocks } = await this.#answer(name, args);
    const text = blocks.join('\n');
    assert.ok(isError, `expected ${code}, got ${text}`);
    assert.match(text, new RegExp(`^${code}: .+\\nnext: .+$`, 's'));
    return text;
  }

  types() {
    return this.call('list_classes_in_namespace', { kinds: ['all'], limit: 0 });
  }

  close() {
    return this.client.close();
  }

  async #answer(name, args) {
    const result = await this.client.callTool({ name, arguments: args }, { timeout: PATIENCE_MS });
    assert.equal(result.structuredContent, undefined);
    for (const block of result.content) assert.equal(block.type, 'text');
    return { isError: result.isError, blocks: result.content.map((block) => block.text) };
  }
}

/**
 * Starts a server that ends with `scope`: a test's context, or `{ after }` for a whole file.
 * @param {{ after(end: () => unknown): void }} scope
 * @param {string | undefined} workspace
 * @param {{ flags?: string[], env?: object, cwd?: string, program?: string, options?: object, roots?: Function }} [settings]
 */
export async function open(
  scope,
  workspace,
  { flags = [], env, cwd = tmpdir(), program = binary, options, roots } = {},
) {
  const args = [...(workspace ? ['--workspace', workspace] : []), ...flags];
  const client = new Client(
    { name: 'e2e', version: '1' },
    roots ? { capabilities: { roots: { listChanged: true } } } : options,
  );
  if (roots) client.setRequestHandler('roots/list', () => ({ roots: roots() }));
  scope.after(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: program, args, cwd, env: environment(env), stderr: 'ignore' }),
  );
  return new Server(client);
}

/** The brief lines of every type in a workspace, sorted. */
export async function typesIn(scope, workspace, settings) {
  const server = await open(scope, workspace, settings);
  return (await server.types()).sort();
}

/** What brief lines declare, without place or namespace. Tree lines keep their indentation. */
export const signatures = (blocks) => blocks.map((line) => line.replace(/^(\t+-)?.+? L\d+-\d+[^:]*: /, '$1'));

export function assertSameItems(actual, expected) {
  assert.deepEqual([...actual].sort(), [...expected].sort());
}

/** The lines after `body :` in one section. */
export const bodyOf = (section) => section.split('\nbody :\n')[1];
