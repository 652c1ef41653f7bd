import { fstatSync, openSync, writeSync } from 'node:fs';
import type { Instance } from '../engine.js';
import { messageOf } from '../error.js';

const STDOUT = 1;
const STDERR = 2;

/** A terminal and `/dev/null` are no program's input, so they may be both. */
function isStdout(descriptor: number): boolean {
  const file = fstatSync(descriptor);
  const stdout = fstatSync(STDOUT);
  return file.dev === stdout.dev && file.ino === stdout.ino && !file.isCharacterDevice();
}

/** What writes a line of `--log-file`, or the text of the failure. Node closes the file when this worker ends. */
export function openLog(path: string, { bindings }: Instance): ((line: string) => void) | string {
  let descriptor = STDERR;
  if (path !== '-') {
    try {
      descriptor = openSync(path, 'a');
    } catch (error) {
      return bindings.logFailure(path, messageOf(error));
    }
    if (isStdout(descriptor)) return bindings.logFailure(path);
  }
  // Several servers may share the file, so each line has the process's id and is one write.
  return (line) => void writeSync(descriptor, `[${process.pid}] ${line}\n`);
}
