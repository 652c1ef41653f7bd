// @ts-check
/// <reference lib="dom" />
// Opens a folder in the built page, in a new browser each time, and prints how long that takes and how long the page's
// main thread stalls. Usage: node tests/browser/bench.mjs FOLDER [RUNS]

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { builtPage, findChromium, launch, serve } from './browser.mjs';

/** @typedef {{ open: number, settled: number, stall: number }} Timing In milliseconds. */

/**
 * Runs in the page. The clock starts when the browser hands it the folder.
 * @returns {Promise<Timing>}
 */
function observe() {
  const textOf = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? '';
  const isOpen = () =>
    document.querySelector('#type-list [role=option]') &&
    document.querySelector('#hierarchy svg') &&
    document.getElementById('editor')?.shadowRoot?.querySelector('.marked');
  const isSettled = () => /\d/.test(textOf('references-note')) && /error/.test(textOf('verdict'));

  return new Promise((resolve, reject) => {
    const start = () => {
      const started = performance.now();
      let last = started;
      let stall = 0;
      let open = 0;
      // A timer that is always due fires as soon as the thread is free, so its longest gap is the longest stall.
      const timer = setInterval(() => {
        const now = performance.now();
        stall = Math.max(stall, now - last);
        last = now;
        if (!open && isOpen()) open = now - started;
        const failure = document.querySelector(
          '#notice:not([hidden]) span, #source-message:not([hidden])',
        )?.textContent;
        if (failure) reject(new Error(failure));
        else if (open && isSettled()) resolve({ open, settled: now - started, stall });
        else return;
        clearInterval(timer);
      }, 5);
    };
    addEventListener('change', start, { capture: true, once: true });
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
function printRow(label, { open, settled, stall }) {
  console.log(
    `| ${label} | ${(open / 1000).toFixed(2)} s | ${(settled / 1000).toFixed(2)} s | ${stall.toFixed(0)} ms |`,
  );
}

const [folder, count = '5'] = process.argv.slice(2);
const executable = findChromium();
if (!folder || !/^[1-9]\d*$/.test(count)) throw new Error('usage: node tests/browser/bench.mjs FOLDER [RUNS]');
if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
if (!executable) throw new Error('put chromium on PATH, or set SHARPSCOPE_CHROMIUM');

const server = await serve(builtPage());
try {
  console.log('| Run | Open | With references and diagnostics | Longest stall |\n|---|--:|--:|--:|');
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
  });
  console.log(`\n${runs[0].loaded}; Chromium ${runs[0].version}`);
} finally {
  server.close();
}
