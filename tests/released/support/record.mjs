// @ts-check
// The files that describe the released interface, and the comparison of today's answers with them.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { CORRECTIONS } from '../corrections.mjs';

/** Set only to describe a release, with that release's own binary. */
const IS_RECORDING = Boolean(process.env.RECORD_RELEASE);

/** @param {string} file */
const located = (file) => new URL(`../${file}`, import.meta.url);
/** @param {string} file */
export const recorded = (file) => readFileSync(located(file), 'utf8');
/** @param {string} transcript */
export const paragraphsOf = (transcript) => transcript.trimEnd().split('\n\n');

/**
 * Without what is no part of the interface: times, the version, lists of tools, which may grow, and the spelling of tokens
 * that are only handed back.
 * @param {string} text
 */
export function withoutTokens(text) {
  return text
    .replace(/\[\+ *\d+ms\]/g, '[+…ms]')
    .replace(/(call one of ).*/g, '$1…')
    .replace(/(version : ).*/g, '$1…')
    .replace(/(cursor : )\S+$/gm, '$1…')
    .replace(/(snapshot (: )?)[0-9a-f]{12}\b/g, '$1…');
}

/**
 * Asserts that `actual` is the transcript in `file`, but for the listed corrections.
 * @param {string} file
 * @param {string} actual
 */
export function assertTranscript(file, actual) {
  if (IS_RECORDING) writeFileSync(located(file), withoutTokens(actual));
  const expected = paragraphsOf(withoutTokens(recorded(file)));
  for (const { call, was, is } of CORRECTIONS.filter((correction) => correction.file === file)) {
    const at = expected.findIndex((paragraph) => paragraph.startsWith(call) && paragraph.includes(was));
    assert.notEqual(at, -1, `${file} has no answer to ${call} with ${was}`);
    expected[at] = expected[at].replace(was, () => is);
  }
  const answers = paragraphsOf(withoutTokens(actual)).map((answer, at) => withReleasedFields(expected[at], answer));
  const differs = expected.map((paragraph, at) => paragraph !== answers[at]);
  const differing = (/** @type {string[]} */ paragraphs) => paragraphs.filter((_, at) => differs[at]).join('\n\n');
  assert.equal(differing(answers), differing(expected));
}

/**
 * Where a command prints a typed result, that may have gained fields like any other.
 * @type {(released: string | undefined, answer: string) => string}
 */
function withReleasedFields(released, answer) {
  const start = /^\$ sharpscope (doctor --json.*|check --format json)\nexit \d\n/.exec(answer)?.[0];
  if (start === undefined || !released?.startsWith(start)) return answer;
  const parsed = (/** @type {string} */ paragraph) => JSON.parse(paragraph.slice(start.length).replace(/^\|/gm, ''));
  return start + JSON.stringify(withFieldsOf(parsed(released), parsed(answer)), null, 2).replace(/^/gm, '| ');
}

/**
 * Asserts that `actual` has all that the JSON in `file` has, but for the listed corrections. An object may have gained fields.
 * @param {string} file
 * @param {unknown} actual
 */
export function assertFacts(file, actual) {
  if (IS_RECORDING) writeFileSync(located(file), JSON.stringify(actual));
  let text = recorded(file);
  for (const { call, was, is } of CORRECTIONS.filter((correction) => correction.file === file)) {
    const at = text.indexOf(call);
    assert.ok(at !== -1 && text.includes(was, at), `${file} has no answer to ${call} with ${was}`);
    text = text.slice(0, at) + text.slice(at).replace(was, () => is);
  }
  const expected = JSON.parse(text);
  assert.deepEqual(withFieldsOf(expected, actual), expected);
}

/** @type {(model: any, value: any) => unknown} */
function withFieldsOf(model, value) {
  if (typeof model !== 'object' || typeof value !== 'object' || !model || !value) return value;
  if (Array.isArray(value)) return value.map((item, at) => withFieldsOf(model[at], item));
  return Object.fromEntries(Object.keys(model).map((name) => [name, withFieldsOf(model[name], value[name])]));
}
