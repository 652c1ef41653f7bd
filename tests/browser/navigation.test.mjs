// Getting from one place in the code to another, by mouse and by keyboard.

import assert from 'node:assert/strict';
import {
  clickName,
  firstMarked,
  folderOf,
  hasText,
  hasTexts,
  inFile,
  keys,
  markupSample,
  NARROW,
  openFile,
  PROJECT,
  pageSuite,
  pick,
  pointAt,
  press,
  run,
  sample,
  select,
  shown,
  tabTo,
  WIDE,
} from './page.mjs';

const NAMES = '#type-list strong';

pageSuite('navigation', (pageTest) => {
  pageTest('searches by name, capitals and kind, and opens the match that is selected', async (page) => {
    await sample(page);
    await page.keyboard.press('/');
    await page.keyboard.type('order');
    const third = await page.locator(NAMES).nth(2).textContent();
    assert.equal(third, 'OrderRepository');
    await keys(page, 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter');
    await shown(page, third, 'OrderRepository.cs');

    await page.getByLabel('Search types').fill('gateway');
    await hasTexts(page, NAMES, ['InvoiceGateway', 'IPaymentGateway', 'SandboxGateway']);
    await page.getByLabel('Kind of type').selectOption('interface');
    await hasTexts(page, NAMES, ['IPaymentGateway']);
    await page.getByLabel('Search types').fill('IOR');
    await hasTexts(page, NAMES, ['IOrderRepository']);
    await page.getByLabel('Search types').fill('nothing like it');
    await page.getByText('No type matches.').waitFor();
  });

  for (const [size, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
    const byKeyboard = async (page) => {
      await tabTo(page, '[data-sample]');
      await page.keyboard.press('Enter');
      await shown(page, 'Entity<TId>', 'Entity.cs');
      await page.keyboard.type('/DigitalProduct\n');
      await shown(page, 'DigitalProduct', 'Product.cs');
      await tabTo(page, '#editor');
      // From the type's name to `Money`, in its parameters.
      await keys(page, ...Array('DigitalProduct(string sku, string name, M'.length).fill('ArrowRight'), 'Enter');
      await shown(page, 'Money', 'Money.cs');
      await page.goBack();
      await shown(page, 'DigitalProduct', 'Product.cs');
      // The cursor is back on the name that was followed.
      await page.keyboard.press('F12');
      await shown(page, 'Money', 'Money.cs');
      await hasText(page, '#references .subject', /struct Money/);
      await tabTo(page, '.use');
      await page.keyboard.press('Enter');
      await inFile(page, 'Program.cs');
      await firstMarked(page, /new Money\(500\)/);
    };
    pageTest(`follows a name and a use by keyboard alone, ${size}`, byKeyboard, { viewport });

    const byMouse = async (page) => {
      await sample(page);
      await select(page, 'CheckoutService', 'CheckoutService.cs');
      await clickName(page, 'Add', 'order.Add(');
      await shown(page, 'Order', 'Order.cs');
      await firstMarked(page, /void Add\(/);
      await hasText(page, '#references .subject', /void Add\(/);
      await page.locator('.use').click();
      await shown(page, 'CheckoutService', 'CheckoutService.cs');
      await firstMarked(page, /order\.Add\(/);
      await page.goBack();
      await shown(page, 'Order', 'Order.cs');
      await page.goBack();
      await shown(page, 'CheckoutService', 'CheckoutService.cs');
      await hasText(page, '#references .subject', /class CheckoutService/);
      await page.goForward();
      await firstMarked(page, /void Add\(/);
    };
    pageTest(`keeps all panels on a followed member, and goes back and forward, ${size}`, byMouse, { viewport });
  }

  pageTest('offers each part of a partial type', async (page) => {
    await sample(page);
    await select(page, 'Order', 'Order.Lifecycle.cs');
    await hasTexts(page, '#parts button', ['Order.Lifecycle.cs', 'Order.cs']);
    await press(page, 'Order.cs');
    await shown(page, 'Order', 'Order.cs');
    await hasText(page, '#parts [aria-current=true]', 'Order.cs');
    await keys(page, 'Shift+Tab', 'Enter');
    await shown(page, 'Order', 'Order.Lifecycle.cs');
  });

  pageTest('follows any name that the core knows, whatever its colour or its line', async (page, t) => {
    const files = {
      'App.csproj': PROJECT,
      'Near.cs': 'class Near\n{\n  string Tell(int record)\n  {\n    return $"é😀 {Far.Count} of {record}";\n  }\n}',
      'Far.cs': `static class Far\n{\n${'  // padding\n'.repeat(3500)}  public static Near Count => null;\n}`,
    };
    await pick(page, folderOf(t, files));
    await select(page, 'Near', 'Near.cs');
    await page.mouse.move(...(await pointAt(page, 'record', '{record}')));
    await page.getByTitle('int record').waitFor();
    await clickName(page, 'record', '{record}');
    await hasTexts(page, '.marked', ['  string Tell(int record)']);
    await hasText(page, '#references .subject', 'int record');
    await clickName(page, 'Count');
    await shown(page, 'Far', 'Far.cs');
    await clickName(page, 'Near');
    await shown(page, 'Near', 'Near.cs');
  });

  pageTest('says in its own terms why a word leads nowhere', async (page, t) => {
    const source = 'public class A { Mystery field; System.Uri address; }';
    await pick(page, folderOf(t, { 'App.csproj': PROJECT, 'A.cs': source }));
    await shown(page, 'A', 'A.cs');
    const notes = {
      Mystery: /^“Mystery” is not declared in this solution or in \.NET\./,
      public: /^“public” names no declaration/,
      Uri: /^“Uri” comes from System\.\w+\.dll, so it has no source here/,
      System: /^“System” is a namespace/,
    };
    for (const [word, note] of Object.entries(notes)) {
      await clickName(page, word);
      await hasText(page, '#source-note', note);
      assert.doesNotMatch(await page.locator('#source, #references').allTextContents().then(String), /doctor|--trust/);
    }
  });

  pageTest('follows names in Razor, XAML and F#, from the file tree', async (page) => {
    await markupSample(page);
    await openFile(page, 'Weather.Web', 'Components', 'Today.razor');
    await clickName(page, 'Thermometer');
    await inFile(page, 'Thermometer.razor');
    await clickName(page, 'clothes');
    await inFile(page, 'Advice.fs');
    await firstMarked(page, /^let clothes/);
    await clickName(page, 'Celsius');
    await inFile(page, 'Reading.cs');
    await page.locator('.use', { hasText: '{Binding Celsius}' }).click();
    await shown(page, 'Gauge', 'Gauge.xaml');
    await clickName(page, 'OnRefresh');
    await inFile(page, 'Gauge.xaml.cs');
    await firstMarked(page, /void OnRefresh/);
    await hasText(page, '#file-tree [aria-selected=true]', 'Gauge.xaml.cs');
  });

  pageTest('walks the file tree by keyboard', async (page) => {
    await markupSample(page);
    await tabTo(page, '#list-tabs');
    await keys(page, 'ArrowRight', 'Tab');
    await hasText(page, '#file-tree [aria-selected=true]', 'Stations.cs');
    await keys(page, 'ArrowLeft', 'ArrowLeft', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter');
    await inFile(page, 'Gauge.xaml');
  });

  pageTest('lists the calls of an extension class that no code names', async (page) => {
    await sample(page);
    await select(page, 'MoneyExtensions', 'Money.cs');
    await hasTexts(page, '.use code', ['Subtotal → Total']);
    await page.locator('.use').click();
    await firstMarked(page, /_lines\.Total\(/);
  });

  pageTest('names a nested type with its outer one, in the list and in the console', async (page) => {
    await sample(page);
    await select(page, 'Order.Line', 'Order.cs');
    assert.match(await run(page, 'find_references'), /record Line\(.*\n\d+ proved.*new Line\(/s);
    assert.equal(await page.getByLabel('symbol', { exact: true }).inputValue(), 'Shop.Domain.Orders.Order.Line');
  });

  pageTest('suggests a selector that tells namesakes apart', async (page, t) => {
    const source = 'class Result { }\nclass Result<T, E> { }\nclass User { Result<int, int> last; }';
    await pick(page, folderOf(t, { 'App.csproj': PROJECT, 'A.cs': source }));
    await select(page, 'Result<T, E>', 'A.cs');
    assert.match(await run(page, 'find_references'), /class Result<T, E>\n1 proved/);
    assert.match(await run(page, 'get_symbol'), /id : T:Result`2/);
  });

  pageTest('shows the answer or the error of a tool, until another type is opened', async (page) => {
    await sample(page);
    const args = { namespaceName: 'Shop.Domain', kinds: 'enum, struct' };
    assert.match(await run(page, 'list_classes_in_namespace', args), /struct Money.*enum OrderStatus/s);
    await select(page, 'Money', 'Money.cs');
    await hasText(page, '#answer', '');
    assert.match(await run(page, 'search_regex', { path: '.', pattern: '(' }), /^invalid_args: .+\nnext: /s);
    assert.equal(await page.locator('#answer [role=alert]').count(), 1);
  });
});
