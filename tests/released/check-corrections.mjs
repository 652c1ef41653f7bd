// @ts-check

/** @typedef {import('./corrections.mjs').Correction} Correction */

const NAVIGATE = 'transcripts/depot-navigate.txt';
const SOLUTIONS = 'transcripts/depot-solutions.txt';
const COMMANDS = 'commands/every-host.txt';

const NEVER_CLEAN = 'only the compiler, under --trust, can say clean';
const LAST_ERROR = 'the call of Count lacks an argument for shelf';

const NOT_AWAITED = 'this call is not awaited, so the function goes on before it ends';
const WARNINGS = [
  { path: 'Core/Crates.cs', line: 25, column: 32 },
  { path: 'Web/Gate.cs', line: 17, column: 25 },
];

/** @type {(start: string, count?: number) => string} */
const warningLines = (start, count) =>
  WARNINGS.slice(0, count)
    .map((it) => `\n${start} ${it.path} L${it.line}:${it.column} warning CS4014: ${NOT_AWAITED}\n|   fix: await it`)
    .join('');

/** @type {(file: string, call: string, warnings?: string) => Correction[]} */
const clean = (file, call, warnings = '') =>
  [
    { was: 'verdict : unknown', is: 'verdict : clean' },
    { was: NEVER_CLEAN, is: `analyzers did not run${warnings}` },
  ].map((change) => ({ file, call, ...change, why: 'It compiles.' }));

/** @type {(call: string, note?: string) => Correction} */
const open = (call, note = '') => ({
  file: 'transcripts/shipping.txt',
  call,
  was: NEVER_CLEAN,
  is: `the compiler, under --trust, can judge the rest${note}`,
  why: 'The built-in tier can say clean too.',
});

/** @type {(file: string, call: string, was: string, is: string) => Correction} */
const warned = (file, call, was, is) => ({ file, call, was, is, why: "The compiler's warnings were left out." });

/**
 * The release's `check` gave none of the compiler's warnings, and never said `clean`.
 * @type {Correction[]}
 */
export const CHECK_CORRECTIONS = [
  ...clean(NAVIGATE, '> check {"path": "Core"}', warningLines('<', 1)),
  ...clean(NAVIGATE, '> check {"project": "Core"}', warningLines('<', 1)),
  ...clean(SOLUTIONS, '> check {"limit": 1}'),
  ...clean('transcripts/shop-navigate.txt', '> check {}'),
  ...clean(COMMANDS, '$ sharpscope check Core'),
  open('> check {"project": "Shipping.Rules"}'),
  open(
    '> check {"project": "Shipping.App"}',
    '\n< ... [not judged: a member of another language, in 6 places, as at Shipping.App/Program.cs L5]',
  ),
  warned(NAVIGATE, '> check {}', LAST_ERROR, LAST_ERROR + warningLines('<')),
  warned(NAVIGATE, '> check {"limit": 1}', '1 of 2 findings', '1 of 4 findings'),
  warned(
    NAVIGATE,
    '> check {"limit": 1, "cursor"',
    LAST_ERROR,
    `${LAST_ERROR}\n< ... [truncated: showing 1 of 4 findings] cursor : …`,
  ),
  warned(SOLUTIONS, '> check {"limit": 1, "workspace"', '1 of 2 findings', '1 of 4 findings'),
  warned(COMMANDS, '$ sharpscope check --severity info', LAST_ERROR, LAST_ERROR + warningLines('|')),
  warned('results.json', '"tool": "check"', '"total": 2', '"total": 4'),
  warned('results.json', '"tool": "check"', '"cursor": null', '"cursor": "…"'),
];
