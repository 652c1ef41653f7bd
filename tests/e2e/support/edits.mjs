import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { binary } from './binary.mjs';
import { open } from './client.mjs';
import { asServerHas } from './emulator.mjs';
import { folderWith } from './workspace.mjs';

/** Enough for a commit to be caught half way. In an emulator, each takes far longer. */
export const FILES = process.env.SHARPSCOPE_EMULATOR ? 15 : 60;

/** `Shared` is declared in the first file and used in all the others. */
export function sources(name, padding = '') {
  const user = (index) => [`d${index % 5}/U${index}.cs`, `class U${index} : ${name} { }\r\n${padding}`];
  return {
    'A.cs': `\uFEFFclass ${name} { }\n`,
    ...Object.fromEntries(Array.from({ length: FILES }, (_, at) => user(at))),
  };
}

export function filesIn(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(
    paths.filter((path) => path !== 'App.csproj').map((path) => [path, readFileSync(join(root, path), 'utf8')]),
  );
}

export const editing = (t, root, state = folderWith(), program = binary) =>
  open(t, root, { program, flags: ['--toolsets', 'all', '--no-sdk'], env: { XDG_STATE_HOME: asServerHas(state) } });

export async function stageRename(server, symbol, newName) {
  await server.call('transaction_start');
  await server.call('rename_symbol', { symbol, newName });
  return server;
}

export const hasJournal = (state) =>
  existsSync(join(state, 'sharpscope/journals')) &&
  readdirSync(join(state, 'sharpscope/journals')).some((name) => name.endsWith('.journal'));
