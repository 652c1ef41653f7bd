// Opening folders and solutions, and following them when they change.

import assert from 'node:assert/strict';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { example } from './browser.mjs';
import {
  drop,
  folderOf,
  hasText,
  hasTexts,
  openFile,
  PROJECT,
  pageSuite,
  pick,
  press,
  run,
  sample,
  select,
  shown,
} from './page.mjs';

/** A browser tells a change by the file's time. */
function rewrite(path, text) {
  writeFileSync(path, text);
  utimesSync(path, new Date(), new Date(Date.now() + 60_000));
}

pageSuite('folders and solutions', (pageTest) => {
  pageTest('loads the sample in a worker', async (page) => {
    await sample(page);
    await hasText(page, '#summary', /^4 projects · \d+ files/);
    await hasText(page, '#show-report', 'All loaded');
    await hasText(page, '#answer', /signature : public abstract class Entity<TId>/);
    assert.equal(page.workers().length, 1);
  });

  pageTest('opens a picked folder, with any encoding and line end, and shows its problems', async (page, t) => {
    const files = {
      'App.slnx': '<Solution><Project Path="App.csproj" /><Project Path="Gone.csproj" /></Solution>',
      'App.csproj': PROJECT,
      'Wide.cs': Buffer.from('\ufeff// é\r\n// b\r// c\u2028class Wide\n{ } // 日本\n// end', 'utf16le'),
      'logo.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d]),
    };
    await pick(page, folderOf(t, files));
    await shown(page, 'Wide', 'Wide.cs');
    await hasTexts(page, '.cm-line', ['// é', '// b', '// c', 'class Wide', '{ } // 日本', '// end']);
    await hasTexts(page, '.marked', ['class Wide', '{ } // 日本']);
    await openFile(page, 'logo.png');
    await hasText(page, '#source-message', 'This is not a text file.');
    await press(page, '1 load problem');
    await hasText(page, '#report', /Gone\.csproj/);
  });

  pageTest('opens a dropped folder, and keeps it when the next drop is no folder', async (page) => {
    await drop(page, example('shipping'));
    await hasText(page, '#summary', /^3 projects/);
    assert.match(await run(page, 'find_references', { symbol: 'Quotes.quote' }), /Program\.cs.*RateCard\.fs/s);
    await drop(page, example('shop/Shop.slnx'));
    await hasText(page, '#notice-text', /^Drop one folder/);
    await select(page, 'Parcel', 'Parcel.cs');
  });

  pageTest('says what is wrong with a folder or a solution that cannot be opened', async (page, t) => {
    await pick(page, folderOf(t, { 'notes.txt': 'no code' }));
    await hasText(page, '#notice-text', /has no project or source file/);
    await pick(page, folderOf(t, { 'App.slnx': '<Solution><Project' }));
    await hasText(page, '#notice-text', /App\.slnx/);
    assert.doesNotMatch(await page.locator('#notice').textContent(), /next:|doctor|--/);
    await sample(page);
    assert.equal(await page.getByRole('alert').count(), 0);
  });

  pageTest('names the cause of a broken project, which an edit then mends', async (page, t) => {
    await pick(page, folderOf(t, { 'App.csproj': PROJECT.replace('</Project>', ''), 'A.cs': 'class A { }' }));
    await hasText(page, '#source-message', /^App\.csproj could not be read: .+/);
    assert.doesNotMatch(await page.locator('#source').textContent(), /doctor|--trust|declares no types/);
    await openFile(page, 'App.csproj');
    await press(page, 'Edit');
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.insertText('</Project>');
    await hasText(page, '#show-report', 'All loaded');
    await hasText(page, '#type-count', '1 type');
  });

  pageTest('follows switch_solution and close_solution in the console, and the top bar', async (page) => {
    await sample(page);
    assert.match(await run(page, 'switch_solution', { path: '../weather/Weather.slnx' }), /Weather\.slnx/);
    await shown(page, 'IStation', 'Stations.cs');
    assert.equal(await page.locator('#solution').inputValue(), '/samples/weather/Weather.slnx');
    await hasText(page, '#references', /RemoteStation/);
    await hasText(page, '#answer', /Weather\.slnx/);

    assert.match(await run(page, 'close_solution', { path: 'Weather.slnx' }), /active : none/);
    await hasText(page, '#source-message', /^No solution is open/);
    await hasText(page, '#type-count', '0 types');
    assert.equal(await page.locator('.use, .diagram svg').count(), 0);

    await page.getByRole('combobox', { name: 'Solution' }).selectOption('shop/Shop.slnx');
    await shown(page, 'Entity<TId>', 'Entity.cs');
  });

  pageTest('keeps its views working when the console moves the base directory', async (page) => {
    await sample(page);
    assert.match(await run(page, 'set_resolve_base_path', { basePath: 'src' }), /Directory : \/samples\/shop\/src$/m);
    await select(page, 'Product', 'Product.cs');
    assert.match(await run(page, 'get_outline'), /^Shop\.Domain\/Catalog\/Product\.cs /);
  });

  pageTest('reads a dropped folder again on reload_solution', async (page, t) => {
    const folder = folderOf(t, { 'App.csproj': PROJECT, 'A.cs': 'class A { }' });
    await drop(page, folder);
    await shown(page, 'A', 'A.cs');
    rewrite(join(folder, 'A.cs'), 'class A { int count; }');
    writeFileSync(join(folder, 'B.cs'), 'class B : A { }');
    await run(page, 'reload_solution');
    await hasTexts(page, '.cm-line', ['class A { int count; }']);
    await hasTexts(page, '#type-list strong', ['A', 'B']);
    await hasTexts(page, '#hierarchy .label', ['A', 'B']);
    assert.equal(await page.getByRole('alert').count(), 0);
  });

  pageTest('keeps a picked file that has changed on disk, and asks for the folder again', async (page, t) => {
    const folder = folderOf(t, { 'App.csproj': PROJECT, 'A.cs': 'class A { }' });
    await pick(page, folder);
    await shown(page, 'A', 'A.cs');
    rewrite(join(folder, 'A.cs'), 'class Renamed { }');
    await run(page, 'reload_solution');
    await hasText(page, '#notice-text', /^Changed on disk: A\.cs\..* Open the folder again/);
    await shown(page, 'A', 'A.cs');
    await pick(page, folder, 'Open it again');
    await shown(page, 'Renamed', 'A.cs');
    assert.equal(await page.getByRole('alert').count(), 0);
  });

  pageTest('draws only the rows in sight of 16,000 types', async (page, t) => {
    const types = Array.from({ length: 16_000 }, (_, index) => `class T${String(index).padStart(5, '0')} { }`);
    const parts = Array.from({ length: 16 }, (_, n) => [`P${n}.cs`, types.slice(n * 1000, (n + 1) * 1000).join('\n')]);
    await pick(page, folderOf(t, { 'App.csproj': PROJECT, ...Object.fromEntries(parts) }));
    await hasText(page, '#type-count', '16,000 types');
    await page.locator('#type-list').press('End');
    await shown(page, 'T15999', 'P15.cs');
    assert.ok((await page.locator('#type-list strong').count()) < 60);
  });
});
