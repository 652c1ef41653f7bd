import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkout, doctor } from './support/binary.mjs';
import { assertSameItems, open, signatures } from './support/client.mjs';

const shop = join(checkout, 'examples/shop');

test('the example loads with no problem', () => {
  const { projects, problems } = doctor(shop);
  assertSameItems(
    projects.map(({ name }) => name),
    ['Shop.Api', 'Shop.Application', 'Shop.Domain', 'Shop.Infrastructure'],
  );
  assert.deepEqual(problems, []);
});

test('an interface method leads through a generic base to its override in another project', async (t) => {
  const server = await open(t, shop);
  const interfaces = await server.call('list_classes_in_namespace', {
    namespaceName: 'Shop.Domain',
    kinds: ['interface'],
  });
  const typeDeclaration = interfaces.find((line) => line.includes('interface IRepository<'));
  assert.deepEqual(
    signatures(
      await server.call('find_method_overrides', { typeDeclaration, methodDeclaration: 'SaveAsync(TEntity)' }),
    ),
    [
      'Task SaveAsync(TEntity entity, CancellationToken cancellation = default)',
      '\t-public virtual Task SaveAsync(TEntity entity, CancellationToken cancellation = default)',
      // OrderRepository lists the interface again, which makes this the shortest route.
      '\t-public override Task SaveAsync(Order entity, CancellationToken cancellation = default)',
    ],
  );
});

test('the sandbox gateway exists only outside Release', async (t) => {
  const gateways = async (configuration) => {
    const server = await open(t, shop, { flags: ['--configuration', configuration] });
    const tree = await server.call('find_inheritance', { typeDeclaration: 'public interface IPaymentGateway' });
    return tree.join('\n').match(/(?<=class )\w+/g);
  };
  assert.deepEqual(await gateways('Debug'), ['InvoiceGateway', 'SandboxGateway']);
  assert.deepEqual(await gateways('Release'), ['InvoiceGateway']);
});
