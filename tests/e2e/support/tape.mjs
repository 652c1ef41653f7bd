// A debug adapter made of a tape: `replay TAPE ROOT` plays one, and `record TAPE ROOT ADAPTER` makes one from a real adapter.
// A line is `{"to": request}` or `{"from": message}`. A tape that a test writes may also have `{"raw": text}` and `{"exit": true}`.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { onMessages, send } from './dap.mjs';

const [mode, tape, root, adapter] = process.argv.slice(2);

function record() {
  const real = spawn(adapter, ['--interpreter=vscode'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const keep = (line) => appendFileSync(tape, `${JSON.stringify(line).replaceAll(root, '$ROOT')}\n`);
  writeFileSync(tape, '');
  onMessages(process.stdin, (to) => {
    keep({ to });
    send(real.stdin, to);
  });
  onMessages(real.stdout, (from) => {
    // These name the folders of the machine.
    if (from.event !== 'module') keep({ from });
    send(process.stdout, from);
  });
  process.stdin.on('end', () => real.stdin.end());
  real.on('close', () => process.exit());
}

/** Like netcoredbg, it stays until its input closes. */
function replay() {
  const text = readFileSync(tape, 'utf8').replaceAll('$ROOT', root);
  const lines = text.trim().split('\n').map(JSON.parse);
  const playOn = () => {
    while (lines.length > 0 && !lines[0].to) {
      const { from, raw, exit } = lines.shift();
      if (from) send(process.stdout, from);
      if (raw) process.stdout.write(raw);
      if (exit) process.stderr.write('out of luck', () => process.exit(3));
    }
  };
  onMessages(process.stdin, (request) => {
    const expected = lines[0]?.to;
    if (expected && Object.entries(expected).every(([name, value]) => isDeepStrictEqual(request[name], value))) {
      lines.shift();
      return playOn();
    }
    const message = `the tape has ${JSON.stringify(expected)}, not ${JSON.stringify(request)}`;
    send(process.stdout, { type: 'response', request_seq: request.seq, success: false, message });
  });
  playOn();
}

if (mode === 'record') record();
else replay();
