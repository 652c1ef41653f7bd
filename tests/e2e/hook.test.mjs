import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { run } from './support/binary.mjs';
import { commit, NEEDS_GIT } from './support/git.mjs';
import { csproj, folderWith, referencing, slnx, write } from './support/workspace.mjs';

const STOCK = 'public class Stock { public int Count() => 1; }\n';
const FILES = {
  'src/All.slnx': slnx('Core/Core.csproj', 'App/App.csproj'),
  'src/Core/Core.csproj': csproj(),
  'src/Core/Stock.cs': STOCK,
  'src/App/App.csproj': referencing('Core'),
  'src/App/Shop.cs': 'public class Shop { int Total(Stock stock) => stock.Count(); int Old() => lost; }\n',
  'src/Tool/Tool.csproj': csproj(),
};
const claude = (file_path) => ({ hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path } });

function hook(event, words = []) {
  const { status, stdout } = run(['hook', ...words], {
    input: typeof event === 'string' ? event : JSON.stringify(event),
  });
  assert.equal(status, 0);
  return stdout && JSON.parse(stdout);
}
const message = (path) => hook(claude(path)).hookSpecificOutput.additionalContext;

function broken() {
  const root = commit(folderWith(FILES));
  write(root, { 'src/Core/Stock.cs': STOCK.replace('Count', 'Counts') });
  return root;
}

describe('the hook', NEEDS_GIT, () => {
  test('gives the new errors with their fixes, from other projects too, and not the old ones', () => {
    assert.match(
      message(join(broken(), 'src/Core/Stock.cs')),
      /^sharpscope finds new compile errors:\nApp\/Shop\.cs L1:\d+ CS1061: [^\n]+\n {2}fix: [^\n]*Counts[^\n]*$/,
    );
  });

  test('answers each client in its own form', () => {
    const cwd = broken();
    const path = 'src/Core/Stock.cs';
    const patch = { command: `*** Begin Patch\n*** Update File: ${path}\n*** End Patch` };
    const replacements = { replacements: [{ filePath: join(cwd, path) }] };
    for (const [event, field] of /** @type {[object, string][]} */ ([
      [{ hook_event_name: 'PostToolUse', tool_name: 'apply_patch', tool_input: patch }, 'hookSpecificOutput'],
      [{ tool_name: 'multi_replace_string_in_file', tool_input: replacements }, 'hookSpecificOutput'],
      [{ toolName: 'edit', toolArgs: JSON.stringify({ path }) }, 'additionalContext'],
      [{ ...claude(path), hook_event_name: 'postToolUse', tool_name: 'Write' }, 'additional_context'],
    ])) {
      assert.match(JSON.stringify(hook({ cwd, ...event })[field]), /CS1061/);
    }
  });

  test('takes an event that starts with a byte order mark', () => {
    assert.ok(hook(`\uFEFF${JSON.stringify(claude(join(broken(), 'src/Core/Stock.cs')))}`).hookSpecificOutput);
  });

  test('is silent after a harmless edit, a read, and an edit of another kind of file', () => {
    const root = broken();
    const stock = join(root, 'src/Core/Stock.cs');
    assert.equal(hook({ ...claude(stock), tool_name: 'Read' }), '');
    assert.equal(hook(claude(join(root, 'README.md'))), '');
    write(root, { 'src/Core/Stock.cs': STOCK.replace('=> 1;', '{ int unused; return 2; }') });
    assert.equal(hook(claude(stock)), '');
  });

  test('sees what a deleted file breaks, and a project that the solution lacks', () => {
    const root = commit(folderWith(FILES));
    rmSync(join(root, 'src/Core/Stock.cs'));
    assert.match(message(join(root, 'src/Core/Stock.cs')), /Shop\.cs L1:\d+ CS0246/);
    write(root, { 'src/Tool/Main.cs': 'class Tool { int M() => gone; }' });
    assert.match(message(join(root, 'src/Tool/Main.cs')), /:\nMain\.cs L1:\d+ CS0103/);
  });

  test('checks the edited file where there is no git, and keeps a flood short', () => {
    const members = Array.from({ length: 30 }, (_, n) => `int M${n}() => gone${n};`).join('\n');
    const root = folderWith({ ...FILES, 'src/Core/Stock.cs': `class Flood {\n${members}\n}` });
    assert.match(message(join(root, 'src/Core/Stock.cs')), /\n\.\.\. \[10 more; [^\n]+$/);
  });

  test('never fails', () => {
    const unloadable = folderWith({ 'All.sln': '\0', 'a.cs': '' });
    for (const event of ['', '{', '[]', 'null', claude(7), claude('/nowhere/a.cs'), claude(join(unloadable, 'a.cs'))]) {
      assert.equal(hook(event), '');
    }
    // More than a pipe holds, so the write fails unless the hook reads it.
    assert.equal(hook({ content: 'x'.repeat(1 << 20) }, ['--no-such-flag']), '');
    assert.equal(hook(claude(join(broken(), 'src/Core/Stock.cs')), ['--encoding', 'none']), '');
  });
});
