import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { findChromium, launch, serve } from './browser.mjs';

const example = (path) => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url));
const built = process.env.SHARPSCOPE_PAGE || example('browser/dist');
const executable = findChromium();
const MISSING = 'THE PAGE WAS NOT TESTED: put chromium on PATH, or set SHARPSCOPE_CHROMIUM';
if (!executable && process.env.CI === 'true') throw new Error(MISSING);
if (!executable) console.error(MISSING);

const PROJECT =
  '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>';

function folderOf(t, files) {
  const folder = mkdtempSync(join(tmpdir(), 'sharpscope-page-'));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

const ready = (page) => page.locator('#tree svg').waitFor();
const listed = (page) => page.locator('#type-list strong').allTextContents();
const marked = (page) =>
  page.locator('.line.marked').evaluateAll((rows) => rows.map((row) => Number(row.dataset.line)));

async function sample(page) {
  await page.getByRole('button', { name: 'Load the sample' }).click();
  await ready(page);
}

async function pick(page, folder) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open a folder' }).click();
  await (await chooser).setFiles(folder);
}

async function shown(page, name, file) {
  await page.locator('#source-path', { hasText: file }).waitFor();
  await page.getByRole('group', { name: `Inheritance of ${name}`, exact: true }).waitFor();
}

async function select(page, name, file) {
  await page.getByLabel('Search types').fill(name);
  await page.keyboard.press('Enter');
  await shown(page, name, file);
}

async function run(page, tool, args) {
  await page.getByLabel('Tool', { exact: true }).selectOption(tool);
  for (const [name, value] of Object.entries(args)) await page.getByLabel(name, { exact: true }).fill(value);
  await page.getByRole('button', { name: 'Run' }).click();
  return page.locator('#answer pre').textContent();
}

describe('the browser page', { skip: !executable && MISSING }, () => {
  let browser;
  let server;

  before(async () => {
    assert.ok(existsSync(join(built, 'index.html')), `${built} has no page: run npm run build in examples/browser`);
    server = await serve(built);
    browser = await launch(executable);
  });

  after(async () => {
    await browser?.close();
    server?.close();
  });

  /** Each test also fails on an error in the page, and on a request for anything but the page's own files. */
  function pageTest(name, body) {
    test(name, async (t) => {
      const context = await browser.newContext({ viewport: { width: 1440, height: 1100 } });
      t.after(() => context.close());
      const [requests, errors] = [[], []];
      context.on('request', (request) => requests.push(request.url()));
      const page = await context.newPage();
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await page.goto(server.url);
      await body(page, t, errors);
      assert.deepEqual(errors, []);
      assert.deepEqual(new Set(requests.map((url) => new URL(url).origin)), new Set([new URL(server.url).origin]));
      for (const { method, url } of server.requests) assert.match(`${method} ${url}`, /^GET [\w/.-]+$/);
    });
  }

  pageTest('loads the sample in a worker', async (page) => {
    await sample(page);
    assert.match(await page.locator('#summary').textContent(), /^4 projects · \d+ files/);
    assert.equal(await page.locator('#show-report').textContent(), 'No problems');
    assert.ok((await listed(page)).includes('Entity<TId>'));
    assert.equal(page.workers().length, 1);
  });

  pageTest('reads a solution of C# and F#', async (page) => {
    await pick(page, example('shipping'));
    await ready(page);
    assert.match(await run(page, 'find_references', { symbol: 'Quotes.quote' }), /Program\.cs.*RateCard\.fs/s);
  });

  pageTest('searches by name, capitals and kind', async (page) => {
    await sample(page);
    await page.keyboard.press('/');
    await page.keyboard.type('gateway');
    assert.deepEqual(await listed(page), ['InvoiceGateway', 'IPaymentGateway', 'SandboxGateway']);
    await page.getByLabel('Kind of type').selectOption('interface');
    assert.deepEqual(await listed(page), ['IPaymentGateway']);
    await page.getByLabel('Search types').fill('IOR');
    assert.deepEqual(await listed(page), ['IOrderRepository']);
    await page.getByLabel('Search types').fill('nothing like it');
    assert.equal(await page.locator('#type-list').textContent(), 'No type matches.');
  });

  pageTest('marks the selected type, and follows a clicked name', async (page) => {
    await sample(page);
    await page.getByRole('option', { name: 'DigitalProduct' }).click();
    await shown(page, 'DigitalProduct', 'Catalog/Product.cs');
    assert.deepEqual(await marked(page), [14, 15, 16, 17, 18, 19]);
    const line = page.locator('.line.marked').first();
    const money = line.getByText('Money', { exact: true });
    assert.equal(Number(await money.getAttribute('data-column')), (await line.textContent()).indexOf('Money') + 1);
    await money.click();
    await shown(page, 'Money', 'Money.cs');
  });

  pageTest('goes to the definition of a member, lists its uses, and opens one', async (page) => {
    await sample(page);
    await select(page, 'CheckoutService', 'CheckoutService.cs');
    await page.locator('#source').getByText('ChargeAsync', { exact: true }).click();
    await shown(page, 'IPaymentGateway', 'IPaymentGateway.cs');
    assert.match(await page.locator('.line.marked').textContent(), /ChargeAsync\(/);
    assert.match(await page.locator('#references .subject').textContent(), /ChargeAsync\(/);
    const use = page.locator('#references .use').first();
    const line = Number(await use.locator('span').textContent());
    await use.click();
    await page.locator('#source-path', { hasText: 'CheckoutService.cs' }).waitFor();
    assert.deepEqual(await marked(page), [line]);
  });

  pageTest('draws bases and descendants, which the mouse and the keyboard select', async (page) => {
    await sample(page);
    await select(page, 'Product', 'Product.cs');
    const labels = () => page.locator('#tree text:not(.letter)').allTextContents();
    assert.deepEqual(await labels(), ['Entity<TId>', 'Product', 'DigitalProduct']);
    await page.getByRole('button', { name: 'class Entity<TId>' }).click();
    await shown(page, 'Entity<TId>', 'Entity.cs');
    assert.deepEqual((await labels()).sort(), ['DigitalProduct', 'Entity<TId>', 'Order', 'Product']);
    assert.equal(await page.locator('#tree .edge').count(), 3);
    await page.getByRole('button', { name: 'class Order', exact: true }).press('Enter');
    await shown(page, 'Order', 'Orders/Order');
  });

  pageTest('shows the answer or the error of a tool', async (page) => {
    await sample(page);
    const answer = await run(page, 'list_classes_in_namespace', {
      namespaceName: 'Shop.Domain',
      kinds: 'enum, struct',
    });
    assert.match(answer, /OrderStatus\.cs L3-\d+ Shop\.Domain\.Orders: public enum OrderStatus/);
    assert.match(answer, /record struct Money/);
    assert.match(await run(page, 'search_regex', { path: '.', pattern: '(' }), /^invalid_args: .+\nnext: /s);
    assert.equal(await page.locator('#answer [role=alert]').count(), 1);
  });

  pageTest('keeps its views working when the console moves the base directory', async (page) => {
    await sample(page);
    assert.match(await run(page, 'set_resolve_base_path', { basePath: 'src' }), /Directory : \/shop\/src$/m);
    await select(page, 'Product', 'src/Shop.Domain/Catalog/Product.cs');
    assert.equal(await page.locator('#tree .edge').count(), 2);
    assert.match(await run(page, 'find_inheritance', {}), /^Shop\.Domain\/Catalog\/Product\.cs /);
  });

  pageTest('opens a picked folder, with any encoding and line end, and shows its problems', async (page, t) => {
    const files = {
      'App.slnx': '<Solution><Project Path="App.csproj" /><Project Path="Gone.csproj" /></Solution>',
      'App.csproj': PROJECT,
      'Wide.cs': Buffer.from('\ufeff// é\r\n// b\r// c\u2028class Wide\n{ } // 日本\n// end', 'utf16le'),
    };
    await pick(page, folderOf(t, files));
    await shown(page, 'Wide', 'Wide.cs');
    const lines = ['// é', '// b', '// c', 'class Wide', '{ } // 日本', '// end'];
    assert.deepEqual(await page.locator('.line').allTextContents(), lines);
    assert.deepEqual(await marked(page), [4, 5]);
    await page.getByRole('button', { name: '1 problem' }).click();
    assert.match(await page.getByRole('dialog').textContent(), /Gone\.csproj/);
  });

  pageTest('opens a dropped folder, and keeps it when the next drop is no folder', async (page) => {
    const session = await page.context().newCDPSession(page);
    const drop = async (path) => {
      const data = { items: [], files: [example(path)], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop']) {
        await session.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
      }
    };
    await drop('shop');
    await ready(page);
    await drop('shop/Shop.slnx');
    assert.match(await page.getByRole('alert').textContent(), /^Drop one folder/);
    await select(page, 'Money', 'Money.cs');
  });

  pageTest('says what is wrong with a folder that cannot be opened', async (page, t) => {
    await pick(page, folderOf(t, { 'notes.txt': 'no code' }));
    assert.match(await page.getByRole('alert').textContent(), /has no project or source file/);
    await sample(page);
    assert.equal(await page.getByRole('alert').count(), 0);
  });

  pageTest('draws only the rows in sight of 16,000 types', async (page, t) => {
    const types = Array.from({ length: 16_000 }, (_, index) => `class T${String(index).padStart(5, '0')} { }`);
    const parts = Array.from({ length: 16 }, (_, n) => [`P${n}.cs`, types.slice(n * 1000, (n + 1) * 1000).join('\n')]);
    await pick(page, folderOf(t, { 'App.csproj': PROJECT, ...Object.fromEntries(parts) }));
    await ready(page);
    assert.equal(await page.locator('#type-count').textContent(), '16,000 types');
    await page.locator('#type-list').press('End');
    await shown(page, 'T15999', 'P15.cs');
    const rows = await listed(page);
    assert.ok(rows.length < 60 && rows.includes('T15999'), `${rows.length} rows, to ${rows.at(-1)}`);
  });

  pageTest('keeps markup in source and file names as text', async (page, t) => {
    const markup = '<img src=x class=injected><b class=injected>bold</b>';
    const name = process.platform === 'win32' ? '&lt;b&gt;.cs' : '<i class=injected>&amp;.cs';
    const lines = [`/// ${markup}`, `class Page(string title = "${markup}")`, `{ /* ${markup} */ }`];
    await pick(page, folderOf(t, { 'App.csproj': PROJECT, [name]: lines.join('\n') }));
    await shown(page, 'Page', name);
    assert.deepEqual(await page.locator('.line').allTextContents(), lines);
    assert.ok((await page.locator('#tree title').textContent()).includes(name));
    const answer = await run(page, 'search_regex', { pattern: 'class Page' });
    assert.equal(answer, `${name} L2: ${lines[1]}`);
    assert.equal(await page.locator('.injected').count(), 0);
  });

  pageTest('cannot reach another origin from the page or the worker', async (page, t, errors) => {
    const other = await serve(built);
    t.after(other.close);
    await sample(page);
    const reach = (url) =>
      fetch(url, { mode: 'no-cors' }).then(
        () => 'reached',
        () => 'refused',
      );
    for (const scope of [page, ...page.workers()]) assert.equal(await scope.evaluate(reach, other.url), 'refused');
    assert.deepEqual(other.requests, []);
    assert.match(errors.splice(0).join('\n'), /Content Security Policy/);
  });
});
