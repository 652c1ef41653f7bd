// The pictures of inheritance and of `trace_flow`.

import {
  eventually,
  firstMarked,
  folderOf,
  hasText,
  hasTexts,
  keys,
  markupSample,
  PROJECT,
  pageSuite,
  pick,
  press,
  sample,
  select,
  shown,
  tabTo,
} from './page.mjs';

const hasEdges = (page, diagram, expected) =>
  eventually(async () => (await page.locator(`${diagram} .edge title`).allTextContents()).sort(), expected.toSorted());

pageSuite('diagrams', (pageTest) => {
  pageTest('draws bases and descendants, which the mouse and the keyboard select', async (page) => {
    await sample(page);
    await select(page, 'Product', 'Product.cs');
    await hasTexts(page, '#hierarchy .label', ['Entity<TId>', 'Product', 'DigitalProduct']);
    await press(page, 'class DigitalProduct');
    await shown(page, 'DigitalProduct', 'Product.cs');
    await keys(page, 'ArrowLeft', 'Enter');
    await shown(page, 'Product', 'Product.cs');
    await keys(page, 'ArrowLeft', 'Enter');
    await shown(page, 'Entity<TId>', 'Entity.cs');
    await hasEdges(page, '#hierarchy', ['Entity<TId> → Order', 'Entity<TId> → Product', 'Product → DigitalProduct']);
  });

  pageTest('hangs a type from each of its bases', async (page) => {
    await sample(page);
    await select(page, 'IRepository<TEntity, TId>', 'IRepository.cs');
    await hasEdges(page, '#hierarchy', [
      'IRepository<TEntity, TId> → IOrderRepository',
      'IRepository<TEntity, TId> → InMemoryRepository<TEntity, TId>',
      'IOrderRepository → OrderRepository',
      'InMemoryRepository<TEntity, TId> → OrderRepository',
      'InMemoryRepository<TEntity, TId> → ProductRepository',
    ]);
  });

  pageTest('draws the flow of an endpoint, and opens its steps', async (page) => {
    await markupSample(page);
    await page.getByRole('tab', { name: 'Flow' }).click();
    await page.getByLabel('Trace', { exact: true }).selectOption('GET /advice/{town}');
    await hasEdges(page, '#flow', [
      'GET /advice/{town} → Forecaster.AdviseAsync',
      'Forecaster.AdviseAsync → RemoteStation.ReadAsync',
      'RemoteStation.ReadAsync → GET /readings/<town>',
    ]);
    await press(page, 'http GET /readings/<town>');
    await firstMarked(page, /GetFromJsonAsync/);
    await keys(page, 'ArrowLeft', 'ArrowLeft', 'Enter');
    await firstMarked(page, /AdviseAsync\(string town\)/);
  });

  pageTest('draws the nearest of many descendants, and traces a large solution only when asked', async (page, t) => {
    const derived = Array.from({ length: 310 }, (_, index) => `class D${index} : Root { }`);
    const files = {
      'App.csproj': PROJECT,
      'Root.cs': ['class Root { public static void Go() { } }', ...derived].join('\n'),
      'Program.cs': 'Root.Go();',
    };
    await pick(page, folderOf(t, files));
    await hasText(page, '#diagram-note', '0 bases, the nearest 200 of 310 descendants');
    await page.getByRole('tab', { name: 'Flow' }).click();
    await press(page, 'Trace Root');
    await hasEdges(page, '#flow', ['(top level) → Root.Go']);
  });

  pageTest('draws the flow through the selected type, or says that there is none', async (page) => {
    await sample(page);
    await select(page, 'CheckoutService', 'CheckoutService.cs');
    await tabTo(page, '#diagram-tabs');
    await page.keyboard.press('ArrowRight');
    await hasText(page, '#flow .edge title', /POST \/orders → OrderEndpoints\.PlaceOrder/);
    await page.keyboard.type('/OrderStatusChanged\n');
    await hasText(page, '#flow', /^No entry point leads to OrderStatusChanged/);
  });
});
