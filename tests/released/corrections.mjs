// @ts-check

/**
 * @typedef {object} Correction
 * @property {string} file The transcript.
 * @property {string} call The start of the call's line, with its `>` or `$`.
 * @property {string} was Text of the released answer.
 * @property {string} is What stands in its place today.
 * @property {string} why What was wrong with it.
 */

/**
 * Each wrong answer of the release that has been corrected since. Nothing else may differ.
 * @type {Correction[]}
 */
export const CORRECTIONS = [];
