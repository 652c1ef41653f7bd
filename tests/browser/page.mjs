// Drives the page as a user does. Whatever reads the page waits for it, since answers come from a worker.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { needs } from '../e2e/support/outside.mjs';
import { builtPage, findChromium, launch, serve } from './browser.mjs';

export const WIDE = { width: 1440, height: 900 };
export const MEDIUM = { width: 900, height: 700 };
export const NARROW = { width: 390, height: 780 };
export const PROJECT =
  '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>';

const PATIENCE_MS = 30_000;

/**
 * `define` gets a function that makes one test, with a fresh page. Each also fails on an error in the page, and on any
 * request but a plain GET of one of the page's own files.
 */
export function pageSuite(title, define) {
  const executable = findChromium();
  describe(title, needs('chromium on PATH, or SHARPSCOPE_CHROMIUM', executable), () => {
    let browser;
    let server;
    before(async () => {
      server = await serve(builtPage());
      browser = await launch(executable);
    });
    after(async () => {
      await browser?.close();
      server?.close();
    });

    define((name, body, options = {}) => {
      test(name, async (t) => {
        const context = await browser.newContext({ viewport: WIDE, ...options });
        t.after(() => context.close());
        const requests = [];
        const errors = [];
        context.on('request', (request) => requests.push(request));
        const page = await context.newPage();
        page.on('pageerror', (error) => errors.push(error.message));
        page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
        await page.goto(server.url);
        await body(page, t, { errors, server });
        assert.deepEqual(errors, []);
        assertOnlyOwnFiles(requests, server);
      });
    });
  });
}

function assertOnlyOwnFiles(requests, server) {
  const assets = readdirSync(join(builtPage(), 'assets')).map((name) => `${server.url}assets/${name}`);
  const own = [server.url, ...assets];
  for (const request of requests.filter((it) => !it.url().startsWith('blob:'))) {
    assert.ok(own.includes(request.url()), `the page asked for ${request.url()}`);
  }
  for (const { method, url } of server.requests) {
    assert.ok(method === 'GET' && own.includes(new URL(url, server.url).href), `the server got ${method} ${url}`);
  }
}

/** Reads until the value equals or matches what is expected. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const actual = await read();
    try {
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

export const hasText = (page, selector, expected) =>
  eventually(async () => (await page.locator(selector).allTextContents()).join('\n'), expected);

export const hasTexts = (page, selector, expected) =>
  eventually(() => page.locator(selector).allTextContents(), expected);

export function folderOf(t, files) {
  const folder = mkdtempSync(join(tmpdir(), 'sharpscope-page-'));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export async function sample(page) {
  await press(page, 'Load the sample');
  await shown(page, 'Entity<TId>', 'Entity.cs');
}

export async function markupSample(page) {
  await press(page, 'or one with Razor, XAML and F#');
  await shown(page, 'IStation', 'Stations.cs');
}

export async function pick(page, folder, button = 'Open a folder') {
  const chooser = page.waitForEvent('filechooser');
  await press(page, button);
  await (await chooser).setFiles(folder);
}

export async function drop(page, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 300, data });
  }
}

export const inFile = (page, file) =>
  eventually(async () => (await page.locator('#source-path').textContent()).split('/').at(-1), file);

/** The source, the list and the picture are all on this type. */
export async function shown(page, name, file) {
  await inFile(page, file);
  await hasText(page, '#type-list [aria-selected=true] strong', name);
  await page.getByRole('group', { name: `Inheritance of ${name}`, exact: true }).waitFor();
}

export async function select(page, name, file) {
  await page.getByLabel('Search types').fill(name);
  await page.keyboard.press('Enter');
  await shown(page, name, file);
}

/** `names` are the folders that are still closed, and then the file. */
export async function openFile(page, ...names) {
  await page.getByRole('tab', { name: 'Files' }).click();
  for (const name of names) await page.getByRole('treeitem', { name, exact: true }).click();
  await inFile(page, names.at(-1));
}

/** The middle of the first `word` in `context`, which is a piece of a line of the source. */
export async function pointAt(page, word, context = word) {
  const line = page.locator('.cm-line', { hasText: new RegExp(context.replace(/[^\w ]/g, '\\$&')) }).first();
  await line.scrollIntoViewIfNeeded();
  return line.evaluate(
    (element, [word, context]) => {
      let offset = element.textContent.indexOf(context) + context.indexOf(word) + Math.floor(word.length / 2);
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && offset >= texts.currentNode.length) offset -= texts.currentNode.length;
      const range = new Range();
      range.setStart(texts.currentNode, offset);
      const scroller = element.closest('.cm-scroller');
      const beyond = range.getBoundingClientRect().x - scroller.getBoundingClientRect().right;
      if (beyond > -40) scroller.scrollLeft += beyond + 100;
      const { x, y, height } = range.getBoundingClientRect();
      return [x + 1, y + height / 2];
    },
    [word, context],
  );
}

export async function clickName(page, word, context) {
  await page.mouse.click(...(await pointAt(page, word, context)));
}

/** Presses Tab until the focus is in that element. */
export async function tabTo(page, selector, key = 'Tab') {
  for (let presses = 0; presses < 40; presses++) {
    if (await page.evaluate((it) => Boolean(document.activeElement.closest(it)), selector)) return;
    await page.keyboard.press(key);
  }
  assert.fail(`${key} does not reach ${selector}`);
}

export async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

export const firstMarked = (page, expected) =>
  eventually(async () => (await page.locator('.marked').allTextContents())[0] ?? '', expected);

export async function run(page, tool, args = {}) {
  await page.getByLabel('Tool', { exact: true }).selectOption(tool);
  for (const [name, value] of Object.entries(args)) await page.getByLabel(name, { exact: true }).fill(value);
  await press(page, 'Run');
  return page.locator('#answer pre').textContent();
}
