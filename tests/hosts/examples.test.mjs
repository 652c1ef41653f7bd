import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkout, output } from '../e2e/support/binary.mjs';
import { open } from '../e2e/support/client.mjs';
import { appWith } from '../e2e/support/workspace.mjs';
import { copyOfShop, inDist } from './support/dist.mjs';
import { native } from './support/hosts.mjs';

test('node-host serves its own tool beside ours', async (t) => {
  const app = appWith({ 'A.cs': 'class A { } class B { } enum C { }' });
  const flags = [join(checkout, 'examples/node-host/lib/server.js'), app];
  const server = await open(t, undefined, { program: process.execPath, flags });
  assert.equal(await server.text('count_types'), 'class: 2\nenum: 1');
  assert.deepEqual(await server.call('list_classes_in_namespace', { kinds: ['enum'] }), ['A.cs L1-1: enum C']);
});

test('wasmtime-host gets the native answer from the guest', () => {
  const program = process.env.WASMTIME_HOST ?? join(checkout, 'target/release/wasmtime-host');
  const shop = copyOfShop();
  const call = ['find_inheritance', '{"typeDeclaration": "public interface IPaymentGateway"}'];
  const answer = output([inDist('sharpscope-guest.wasm'), shop, ...call], { program });
  assert.match(answer, /InvoiceGateway/);
  assert.equal(answer, native.run(['call', ...call, '-p', shop]).stdout);
});
