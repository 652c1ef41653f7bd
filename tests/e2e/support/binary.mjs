import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = resolve(fileURLToPath(new URL('../../..', import.meta.url)));
export const binary = resolve(process.env.SHARPSCOPE_BINARY ?? join(checkout, 'target/debug/sharpscope'));
assert.ok(existsSync(binary), `${binary} does not exist: run \`cargo xtask test e2e\` or set SHARPSCOPE_BINARY`);

/** Turns a hang into a failure. No test judges speed. */
export const PATIENCE_MS = process.env.SHARPSCOPE_EMULATOR ? 600_000 : 120_000;

/** An environment with no .NET and none of the developer's own settings. */
export function environment(extra = {}) {
  const nowhere = join(tmpdir(), 'sharpscope-no-home');
  return { PATH: '', HOME: nowhere, SHARPSCOPE_SYSROOT: nowhere, ...extra };
}

/** @type {(args: string[], options?: { cwd?: string, env?: object, input?: string, program?: string }) => any} */
export function run(args, { cwd = tmpdir(), env, input = '', program = binary } = {}) {
  const options = { cwd, env: environment(env), input, encoding: 'utf8', timeout: PATIENCE_MS, maxBuffer: 1 << 28 };
  const { status, signal, stdout, stderr, error } = spawnSync(program, args, options);
  assert.ifError(error);
  assert.equal(signal, null, stderr);
  return { status, stdout, stderr };
}

/** The stdout of a command that must succeed. */
export function output(args, options) {
  const { status, stdout, stderr } = run(args, options);
  assert.equal(status, 0, stderr || stdout);
  return stdout;
}

export function doctor(workspace, flags = [], options = {}) {
  const { stdout, stderr } = run(['doctor', '--json', '--workspace', workspace, ...flags], options);
  assert.ok(stdout, stderr);
  return JSON.parse(stdout);
}

export function projectIn(report, name) {
  const project = report.projects.find((candidate) => candidate.name === name);
  assert.ok(project, `no project ${name} in ${JSON.stringify(report)}`);
  return project;
}

/** Asserts that a problem matches, as `{kind} {path}: {reason}`. */
export function assertProblem(report, pattern) {
  assert.match(report.problems.map(({ kind, path, reason }) => `${kind} ${path}: ${reason}`).join('\n'), pattern);
}
