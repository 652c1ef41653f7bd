import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { everything, NO_FEEDS, root } from './support/trust.mjs';
import { csproj, folderWith, lines, slnx, write } from './support/workspace.mjs';

const compiling = (...files) => files.map((file) => `<Compile Include="${file}" />`).join('');
const reference = (path) => `<ProjectReference Include="../${path}" />`;

// With an empty home, FSharp.Core can come only from the SDK.
const env = { DOTNET_ROOT: root, HOME: folderWith(), TMPDIR: folderWith(), PATH: '/usr/bin:/bin' };
const trusting = (...flags) => ({ env, flags: ['--trust', ...flags] });

test('on the command line a syntax error fails, also as SARIF, and a likely one does not', () => {
  const folder = folderWith({
    'Lib.fsproj': csproj({ items: compiling('A.fs', 'B.fs') }),
    'A.fs': 'module A\nlet a = B.b',
    'B.fs': 'module B\nlet b = 1',
  });
  assert.equal(run(['check'], { cwd: folder }).status, 0);
  assert.match(
    run(['check', '--severity', 'warning'], { cwd: folder }).stdout,
    /A\.fs L2:9 warning FS0039.*\n.*move B/,
  );
  write(folder, { 'B.fs': 'module B\nlet b = (1' });
  const { status, stdout } = run(['check', '--format', 'sarif'], { cwd: folder });
