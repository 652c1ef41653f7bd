// The diagnostics of `check`, and edits in memory.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  clickName,
  folderOf,
  hasText,
  hasTexts,
  keys,
  markupSample,
  NARROW,
  openFile,
  PROJECT,
  pageSuite,
  pick,
  press,
  run,
  select,
  shown,
  tabTo,
  WIDE,
} from './page.mjs';

const FILES = { 'App.csproj': PROJECT, 'A.cs': 'class A { }\n', 'B.cs': 'class B : A { }\n' };

pageSuite('diagnostics and edits', (pageTest) => {
  pageTest('shows a warning in the source, and drops it once the code is mended', async (page) => {
    await markupSample(page);
    await hasText(page, '.finding', /^warning CS8603 line 18: /);
    await hasTexts(page, '.cm-lintRange-warning', ['reading']);
    await press(page, 'Edit');
    await page.locator('.finding').click();
    await keys(page, 'End', 'ArrowLeft', '!');
    await hasText(page, '#verdict', 'No errors.');
    await hasTexts(page, '.finding, .cm-lintRange', []);
  });

  for (const [size, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
    const byKeyboard = async (page, t) => {
      await pick(page, folderOf(t, FILES));
      await shown(page, 'A', 'A.cs');
      await tabTo(page, '#editor');
      await page.keyboard.type('xyz');
      await hasText(page, '.cm-line', 'class A { }\n');
      await keys(page, 'Shift+Tab', 'Enter', 'ControlOrMeta+End');
      await page.keyboard.type('class C : A { public StringBuilder Text = new(); }');
      await hasText(page, '.finding', /^error CS0246 line 2: [^\n]+$/);
      await hasTexts(page, '.cm-lintRange-error', ['StringBuilder']);
      await hasTexts(page, '#type-list strong', ['A', 'B', 'C']);
      await hasText(page, '#diagram-note', '0 bases, 2 descendants');
      await tabTo(page, '.fix');
      await page.keyboard.press('Enter');
      await hasText(page, '.cm-line', /^using System\.Text;/);
      await hasText(page, '#verdict', 'No errors.');
    };
    pageTest(`edits and applies a fix by keyboard, ${size}`, byKeyboard, { viewport });
  }

  pageTest('says why nothing is loaded while an edit has broken the solution', async (page) => {
    await markupSample(page);
    await openFile(page, 'Weather.slnx');
    await press(page, 'Edit');
    await page.keyboard.type('<');
    await hasText(page, '#notice:not([hidden]) span', /Weather\.slnx/);
    await hasText(page, '#type-count', '0 types');
    await page.keyboard.press('ControlOrMeta+z');
    await hasText(page, '#type-count', '10 types');
    assert.equal(await page.getByRole('alert').count(), 0);
  });

  pageTest('lets other files and the tools see an edit, until it is discarded', async (page, t) => {
    const folder = folderOf(t, FILES);
    await pick(page, folder);
    await shown(page, 'A', 'A.cs');
    await press(page, 'Edit');
    // A plain click now only places the cursor.
    await clickName(page, 'class');
    await page.keyboard.press('Home');
    await page.keyboard.type('sealed ');
    await hasText(page, '#references .subject', 'sealed class A');
    await select(page, 'B', 'B.cs');
    await hasText(page, '.finding', /^error CS0509/);
    assert.match(await run(page, 'check'), /B\.cs L1:\d+ error CS0509/);
    assert.equal(readFileSync(join(folder, 'A.cs'), 'utf8'), FILES['A.cs']);

    await page.keyboard.down('ControlOrMeta');
    await clickName(page, 'A');
    await page.keyboard.up('ControlOrMeta');
    await shown(page, 'A', 'A.cs');
    await hasText(page, '.cm-line', /^sealed class A/);
    await hasText(page, '#file-tree [aria-selected=true]', 'A.csedited');
    await press(page, 'Discard edits');
    await hasText(page, '.cm-line', /^class A/);
    await openFile(page, 'B.cs');
    await hasText(page, '#verdict', 'No errors.');
  });
});
