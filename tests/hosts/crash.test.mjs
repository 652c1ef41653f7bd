import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { editing, FILES, filesIn, hasJournal, sources, stageRename } from '../e2e/support/edits.mjs';
import { asServerHas } from '../e2e/support/emulator.mjs';
import { appWith, folderWith, write } from '../e2e/support/workspace.mjs';
import { nativeBinary } from './support/dist.mjs';

const start = (t, root, state) => editing(t, root, state, nativeBinary);

/** Commits, and once `hasBegun` holds, spins until `isTime` does. Returns how long that took. */
async function watchCommit(server, hasBegun, isTime, kills) {
  let isOver = false;
  const commit = server.client
    .callTool({ name: 'transaction_commit' })
    .catch(() => {})
    .finally(() => {
      isOver = true;
    });
  while (!isOver && !hasBegun()) await nextTurn();
  const began = performance.now();
  while (!isOver && !isTime(performance.now() - began));
  if (kills) process.kill(server.client.transport.pid, 'SIGKILL');
  const elapsed = performance.now() - began;
  await commit;
  return elapsed;
}

test('SIGKILL at 100 random moments of a commit always recovers to all old or all new', async (t) => {
  const [root, state] = [appWith(sources('N0')), folderWith()];
  let server = await stageRename(await start(t, root, state), 'N0', 'N1');
  const lifetime = await watchCommit(
    server,
    () => hasJournal(state),
    () => !hasJournal(state),
    false,
  );
  let [version, seed] = [1, 7];
  const seen = { old: 0, mixed: 0, new: 0 };
  // A kill that comes after the journal has gone does not count.
  for (let round = 0; seen.old + seen.mixed + seen.new < 100; round++) {
    assert.ok(round < 1000, `too few kills hit a commit: ${JSON.stringify(seen)}`);
    seed = (seed * 48271) % 0x7fffffff;
    const [old, next] = [sources(`N${version}`), sources(`N${version + 1}`)];
    const isSwapped = (path) => readFileSync(join(root, path), 'utf8') === next[path];
    // Syncing takes most of the time, so every other kill waits for a random file to be replaced instead.
    const awaited = Object.keys(next)[seed % FILES];
    const isTime = (elapsed) =>
      round % 2 ? isSwapped(awaited) || !hasJournal(state) : elapsed > (seed / 0x7fffffff) * lifetime;
    await watchCommit(
      await stageRename(server, `N${version}`, `N${version + 1}`),
      () => hasJournal(state),
      isTime,
      true,
    );
    const swapped = Object.keys(next).filter(isSwapped).length;
    if (hasJournal(state)) seen[swapped === 0 ? 'old' : swapped > FILES ? 'new' : 'mixed']++;

    server = await start(t, root, state);
    // Straight after the handshake, with no call made.
    assert.deepEqual([filesIn(root), hasJournal(state)], [swapped > FILES ? next : old, false], `round ${round}`);
    version += Number(swapped > FILES);
  }
  t.diagnostic(`the kills left: ${JSON.stringify(seen)}`);
  assert.ok(seen.mixed > 0, 'no kill fell between two replacements');
});

test('a file that changed after a crash is kept, and edits wait until that is settled', async (t) => {
  const [root, state] = [appWith(sources('Shared')), folderWith()];
  for (let round = 0; !hasJournal(state); round++) {
    assert.ok(round < 100, 'no kill hit a commit');
    write(root, sources('Shared'));
    const server = await stageRename(await start(t, root, state), 'Shared', 'Common');
    await watchCommit(
      server,
      () => hasJournal(state),
      () => true,
      true,
    );
  }
  write(root, { 'A.cs': 'class Theirs { }' });
  const server = await start(t, root, state);
  assert.match(await server.text('server_status'), /^recovery : A\.cs changed after a commit was interrupted.*settle/m);
  assert.equal(filesIn(root)['A.cs'], 'class Theirs { }');
  await server.error('conflict', 'transaction_start');
  const [, named] = /versions stay in (.*)/.exec(await server.text('transaction_rollback', { settle: true }));
  const kept = join(state, 'sharpscope/kept', win32.basename(named));
  assert.equal(named.replaceAll('\\', '/'), asServerHas(kept));
  assert.deepEqual(
    [filesIn(kept)['old/A.cs'], filesIn(kept)['new/A.cs']],
    [sources('Shared')['A.cs'], sources('Common')['A.cs']],
  );
  await server.call('transaction_start');
});
