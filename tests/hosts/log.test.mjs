// `--log-file` and `onLog`: what a user can send us, and what must never be in it.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { appWith, folderWith, write } from '../e2e/support/workspace.mjs';
import { importInstalled } from './support/dist.mjs';
import { installNodeHost, native, sandbox } from './support/hosts.mjs';

const SOURCES = { 'A.cs': 'class A { int hush = 1; void F(int hush) { } void F(long hush) { } }' };
const LIST = ['call', 'list_classes_in_namespace'];
const newLog = () => join(folderWith(), 'sharpscope.log');

for (const host of [native, installNodeHost(), sandbox]) {
  test(`${host.name}: the log tells of loads, changes and calls, and holds no source text`, async (t) => {
    const root = appWith(SOURCES);
    const file = newLog();
    const server = await host.open(t, root, ['--log-file', file, '--property', 'Key=hush', '--toolsets', 'all']);
    await server.call('find_references', { symbol: 'A' });
    write(root, { 'B.cs': 'class B : A { /* hush */ }' });
    await server.call('check', { snippet: 'hush();' });
    await server.call('get_method', { typeDeclaration: 'class A', methodDeclaration: 'void F(int x) { hush(); }' });
    await server.error('invalid_args', 'search_regex', { path: '.', pattern: 'hush(' });

    const log = readFileSync(file, 'utf8');
    for (const expected of [
      new RegExp(`sharpscope version="[\\d.]+" host="${host.name.toLowerCase()}"`),
      /options .*properties=\["Key"\]/,
      /watcher mode="/,
      /load#\d+\/projects#\d+: begin/,
      /load#\d+\/sources#\d+: end/,
      /load#\d+: loaded .* projects=1 sources=1 /,
      /call#\d+: begin tool="find_references" arguments=\{"symbol":"A"\}/,
      /call#\d+: answered/,
      /changed count=\d+ paths=\[/,
      /call#\d+\/catch_up#\d+: loaded .* sources=2 /,
      /"snippet":"<7 bytes>"/,
      /call#\d+: warning: failed code=invalid_args/,
      /(call|sandbox)#\d+: end ms=\d/,
    ]) {
      assert.match(log, expected);
    }
    assert.doesNotMatch(log, /hush/);
    for (const line of log.trimEnd().split('\n')) assert.match(line, /^\[\d+\] \d+\.\d{3} /);
  });

  test(`${host.name}: the log leaves the answer as it was, is appended to, and can go to stderr`, () => {
    const args = [...LIST, '-p', appWith(SOURCES)];
    const file = newLog();
    const plain = host.run(args);
    assert.deepEqual(host.run([...args, '--log-file', file]), plain);
    assert.deepEqual(host.run(args, { SHARPSCOPE_LOG_FILE: file }), plain);
    assert.equal(readFileSync(file, 'utf8').match(/call#\d+: answered/g).length, 2);
    const { stdout, stderr } = host.run([...args, '--log-file', '-']);
    assert.equal(stdout, plain.stdout);
    assert.match(stderr, /call#\d+: answered/);
  });

  test(`${host.name}: a log that cannot be written, or would go to stdout, ends the process`, () => {
    for (const file of [join(folderWith(), 'absent/log'), '/dev/stdout']) {
      const { status, stdout, stderr } = host.run([...LIST, '-p', appWith(SOURCES), '--log-file', file]);
      assert.deepEqual({ status, stdout }, { status: 1, stdout: '' });
      assert.match(stderr, /^cannot write the log to .*\nnext: /);
    }
  });

  test(`${host.name}: config passes the flag on and writes no log`, () => {
    const file = newLog();
    const { args } = JSON.parse(host.run(['config', 'claude', '--log-file', file]).stdout).mcpServers.sharpscope;
    assert.equal(args[args.indexOf('--log-file') + 1], file);
    assert.ok(!existsSync(file));
  });
}

test('the log tells of a commit', async (t) => {
  const file = newLog();
  const env = { XDG_STATE_HOME: folderWith(), SHARPSCOPE_TOOLSETS: 'all', SHARPSCOPE_LOG_FILE: file };
  const server = await native.discover(t, { cwd: appWith(SOURCES), env });
  await server.call('transaction_start');
  await server.call('rename_symbol', { symbol: 'A', newName: 'B' });
  await server.call('transaction_commit');
  assert.match(readFileSync(file, 'utf8'), /call#\d+\/commit#\d+: begin root=.* files=1\n/);
});

test('each workspace of the library has its own log, and a listener that throws fails no call', async () => {
  const { openWorkspace } = await importInstalled();
  const lines = [];
  const onLog = (line) => {
    lines.push(line);
    throw new Error('the disk is full');
  };
  const logged = await openWorkspace({ files: SOURCES, onLog });
  const silent = await openWorkspace({ files: SOURCES });
  assert.deepEqual(await logged.callText('list_classes_in_namespace'), ['A.cs L1-1: class A']);
  await silent.callText('find_references', { symbol: 'A' });
  assert.deepEqual(lines.join('\n').match(/tool="\w+"/g), ['tool="list_classes_in_namespace"']);
});
