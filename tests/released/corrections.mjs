// @ts-check
import { CHECK_CORRECTIONS } from './check-corrections.mjs';

/**
 * @typedef {object} Correction
 * @property {string} file The transcript.
 * @property {string} call The start of the call's line, with its `>` or `$`.
 * @property {string} was Text of the released answer.
 * @property {string} is What stands in its place today.
 * @property {string} why What was wrong with it.
 */

/** @type {(file: string, call: string) => (is: string) => Correction} */
const annotated = (file, call) => (is) => ({
  file,
  call,
  was: is.replaceAll('?', ''),
  is,
  why: 'The library declares the type as nullable.',
});

/**
 * Each wrong answer of the release that has been corrected since. Nothing else may differ.
 * @type {Correction[]}
 */
export const CORRECTIONS = [
  ...CHECK_CORRECTIONS,
  {
    file: 'transcripts/depot-analyze.txt',
    call: '> find_dead_code {"includePublic": true}',
    was: '< Core/Crates.cs L15-23',
    is: '< Core/Builds.cs L7-7 Depot.Builds: public class OnEight\n< Core/Crates.cs L15-23',
    why: 'Code that only another of the frameworks compiles was overlooked.',
  },
  {
    file: 'transcripts/shop-navigate.txt',
    call: '> find_symbol {"query": "ConcurrentDictionary"',
    was: ', ICollection, IDictionary',
    is: ', ICollection, IDictionary where TKey : notnull',
    why: 'The constraint was left out.',
  },
  ...[
    'Label(LabelTarget target, Expression? defaultValue)',
    'Label(string? name)',
    'Label(Type type, string? name)',
    'ClaimsIdentity: public string? Label',
    'virtual DbConnectionStringBuilder? CreateConnectionStringBuilder',
    'public byte[]? Label',
    'LabelTarget? BreakLabel',
    'LabelTarget? ContinueLabel',
  ].map(annotated('transcripts/depot-navigate.txt', '> find_symbol {"query": ["Label", "Barrel"')),
];
