// @ts-check
/// <reference lib="dom" />
// Opens a folder in the built page, in a new browser each time, and prints how long that takes and how long the page's
// main thread stalls. Usage: node tests/browser/bench.mjs FOLDER [RUNS]

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { builtPage, findChromium, launch, serve } from './browser.mjs';

/**
 * @typedef {object} Timing In milliseconds.
 * @property {number} open
 * @property {number} settled
 * @property {number} stall
 * @property {number} ownStall The longest since the browser has listed the folder and handed it to the page.
 */

/**
 * Runs in the page, from just before the folder is picked.
 * @returns {Promise<Timing>}
 */
function observe() {
  const textOf = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? '';
  const isOpen = () =>
    document.querySelector('#type-list [role=option]') &&
    document.querySelector('#hierarchy svg') &&
    document.getElementById('editor')?.shadowRoot?.querySelector('.marked');
  const isSettled = () => /\d/.test(textOf('references-note')) && /error/.test(textOf('verdict'));

  const started = performance.now();
  const timing = { open: 0, settled: 0, stall: 0, ownStall: 0 };
  let last = started;
  let handedOver = Number.POSITIVE_INFINITY;
  addEventListener('change', () => (handedOver = performance.now()), { capture: true });

  return new Promise((resolve, reject) => {
    // A timer that is always due fires as soon as the thread is free, so its longest gap is the longest stall.
    const timer = setInterval(() => {
      const now = performance.now();
      timing.stall = Math.max(timing.stall, now - last);
      timing.ownStall = Math.max(timing.ownStall, now - Math.max(last, handedOver));
      last = now;
      if (!timing.open && isOpen()) timing.open = now - started;
      const failure = document.querySelector('#notice:not([hidden]) span, #source-message:not([hidden])')?.textContent;
      if (failure) reject(new Error(failure));
      else if (timing.open && isSettled()) resolve({ ...timing, settled: now - started });
      else return;
      clearInterval(timer);
    }, 5);
  });
}

/** @param {{ executable: string, url: string, folder: string }} setting */
async function measure({ executable, url, folder }) {
  const browser = await launch(executable);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url);
    const [timing] = await Promise.all([page.evaluate(observe), page.locator('#picker').setInputFiles(folder)]);
    const counts = await page.locator('#summary, #type-count').allTextContents();
    return { ...timing, loaded: `${counts[0].split(' · ', 2).join(', ')}, ${counts[1]}`, version: browser.version() };
  } finally {
    await browser.close();
  }
}

const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** @param {string} label @param {Timing} timing */
function printRow(label, { open, settled, stall, ownStall }) {
  const seconds = [open, settled].map((time) => `${(time / 1000).toFixed(2)} s`);
  const stalls = [stall, ownStall].map((time) => `${time.toFixed(0)} ms`);
  console.log(`| ${[label, ...seconds, ...stalls].join(' | ')} |`);
}

const [folder, count = '5'] = process.argv.slice(2);
const executable = findChromium();
if (!folder || !/^[1-9]\d*$/.test(count)) throw new Error('usage: node tests/browser/bench.mjs FOLDER [RUNS]');
if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
if (!executable) throw new Error('put chromium on PATH, or set SHARPSCOPE_CHROMIUM');

const server = await serve(builtPage());
try {
  console.log('| Run | Open | All panels | Longest stall | After the hand-over |\n|---|--:|--:|--:|--:|');
  const runs = [];
  while (runs.length < Number(count)) {
    const run = await measure({ executable, url: server.url, folder: resolve(folder) });
    runs.push(run);
    printRow(String(runs.length), run);
  }
  printRow('Median', {
    open: median(runs.map(({ open }) => open)),
    settled: median(runs.map(({ settled }) => settled)),
    stall: median(runs.map(({ stall }) => stall)),
    ownStall: median(runs.map(({ ownStall }) => ownStall)),
  });
  console.log(`\n${runs[0].loaded}; Chromium ${runs[0].version}`);
} finally {
  server.close();
}
