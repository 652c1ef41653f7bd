// Narrow windows, and what axe says of each state of the page.

import assert from 'node:assert/strict';
import axe from 'axe-core';
import {
  eventually,
  firstMarked,
  hasText,
  MEDIUM,
  markupSample,
  NARROW,
  pageSuite,
  press,
  run,
  sample,
  shown,
  WIDE,
} from './page.mjs';

/** Whether a user would see it: what lies at its start is the element itself. */
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { top, height } = element.getBoundingClientRect();
    const { left, width } = element.closest('.cm-scroller').getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(left + width / 2, top + height / 2));
  });

const overflowOf = (locator) => locator.evaluate((element) => element.scrollWidth - element.clientWidth);

async function assertAccessible(page, state) {
  const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ['violations'] }));
  const faults = violations.flatMap(({ id, impact, nodes }) => nodes.map(({ target }) => `${impact} ${id}: ${target}`));
  assert.deepEqual(faults, [], state);
}

pageSuite('layout and accessibility', (pageTest) => {
  for (const viewport of [MEDIUM, NARROW]) {
    const body = async (page) => {
      await sample(page);
      await page.locator('.use', { hasText: 'class Order(' }).click();
      await firstMarked(page, /class Order\(/);
      await eventually(() => isInSight(page.locator('.marked').first()), true);
      await press(page, 'class Entity<TId>');
      await shown(page, 'Entity<TId>', 'Entity.cs');
      await eventually(() => isInSight(page.locator('.marked').first()), true);

      // Stepping through the list must not scroll the list away.
      await page.keyboard.press('/');
      await page.evaluate(() => scrollTo(0, 0));
      await page.keyboard.press('ArrowUp');
      await shown(page, 'Discount', 'Discount.cs');
      assert.equal(await page.evaluate(() => scrollY), 0);
    };
    pageTest(`brings a chosen line into view at ${viewport.width} px`, body, { viewport });
  }

  const fits = async (page) => {
    assert.equal(await overflowOf(page.locator('html')), 0);
    await markupSample(page);
    assert.equal(await overflowOf(page.locator('html')), 0);
    const { height } = await page.getByRole('banner').boundingBox();
    assert.ok(height < 90, `the bar is ${height} px high, which is more than two rows`);
    await press(page, '1 load problem');
    const dialog = page.getByRole('dialog');
    const { x, width } = await dialog.boundingBox();
    assert.ok(x >= 0 && x + width <= NARROW.width);
    assert.equal(await overflowOf(dialog), 0);
    await page.keyboard.press('Escape');
    await dialog.waitFor({ state: 'hidden' });
  };
  pageTest('fits its bar and its dialog into 390 px', fits, { viewport: NARROW });

  const audit = async (page) => {
    await page.evaluate(axe.source);
    await assertAccessible(page, 'the welcome');
    await markupSample(page);
    await hasText(page, '#references-note', /uses/);
    await hasText(page, '.finding', /CS8603/);
    await assertAccessible(page, 'a solution');
    await page.getByRole('tab', { name: 'Files' }).click();
    await page.getByRole('treeitem', { name: 'Weather.Desk' }).click();
    await page.getByRole('treeitem', { name: 'Gauge.xaml', exact: true }).click();
    await page.getByRole('tab', { name: 'Flow' }).click();
    await page.getByRole('group', { name: 'Flow of Gauge' }).waitFor();
    await press(page, 'Edit');
    await page.keyboard.press('ControlOrMeta+f');
    await page.getByRole('textbox', { name: 'Find' }).waitFor();
    await run(page, 'find_references', { symbol: 'Nothing' });
    await assertAccessible(page, 'files, a flow, editing, finding and an error');
    await press(page, '1 load problem');
    await assertAccessible(page, 'the dialog');
  };
  pageTest('has no fault that axe finds, wide and light', audit, { viewport: WIDE });
  pageTest('has no fault that axe finds, narrow and dark', audit, { viewport: NARROW, colorScheme: 'dark' });
});
