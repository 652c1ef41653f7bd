import { readFileSync } from 'node:fs';
import { messageOf, SharpscopeError, toSharpscopeError } from '../error.js';
import { Analyzer } from './analyzer.js';
import { clientConfiguration } from './config.js';
import { CommandLine, HELP, UsageError } from './flags.js';
import { serve } from './server.js';

/** A failed call, which is printed with its code. Other errors end the process before any call. */
class CallFailure extends Error {}

/** The command line on the WebAssembly module. Returns the exit code. */
export async function run(argv: string[]): Promise<number> {
  process.stdout.on('error', () => {});
  try {
    await dispatch(new CommandLine(argv));
    return 0;
  } catch (error) {
    if (error instanceof UsageError) {
      console.error(`error: ${error.message}\n\nFor more information, try '--help'.`);
      return 2;
    }
    const { cause, next } = toSharpscopeError(error);
    console.error(error instanceof CallFailure ? error.message : `${cause}\nnext: ${next}`);
    return 1;
  }
}

function version(): string {
  return JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version;
}

function print(answer: unknown, isTyped = false): void {
  process.stdout.write(`${isTyped ? JSON.stringify(answer, null, 2) : [answer].flat().join('\n')}\n`);
}

function needsNative(what: string, otherRemedy = ''): SharpscopeError {
  const cause = `${what} needs the native binary, and this is the WebAssembly module in Node`;
  const next = `install sharpscope-${process.platform}-${process.arch} and unset SHARPSCOPE_HOST${otherRemedy}`;
  return new SharpscopeError({ code: 'unavailable', cause, next });
}

async function dispatch(line: CommandLine): Promise<void> {
  const [command, ...operands] = line.words;
  if (line.has('help') || command === 'help') return print(HELP);
  if (line.has('version')) return print(`sharpscope ${version()}`);
  const extra = operands[{ call: 2, config: 1 }[command ?? ''] ?? 0];
  if (extra !== undefined) throw new UsageError(`unexpected argument '${extra}'`);
  if (command === 'index') throw needsNative('index');
  const stray = (['format', 'output'] as const).find((name) => line.has(name));
  if (stray) throw new UsageError(`unexpected argument '--${stray}'`);
  if (line.nativeOnly) throw needsNative(`--${line.nativeOnly}`, ', or drop the flag');
  if (command === 'config') {
    const [file, text] = clientConfiguration(operands[0], line);
    console.error(`Add this to ${file}:`);
    return print(text);
  }
  const { options } = line;
  // A command answers once, so there is nothing to watch for.
  const analyzer = new Analyzer({ options, freshness: command === undefined ? line.freshness : 'fixed' }, line.timeoutSeconds);
  const isTyped = line.has('json');
  try {
    if (command === undefined) return await serve(analyzer, options.workspace, version());
    if (command === 'call') return print(await call(analyzer, operands, isTyped), isTyped);
    if (command === 'doctor') return print(await analyzer.doctor(isTyped), isTyped);
    if (command !== 'tools') throw new UsageError(`unrecognized subcommand '${command}'`);
    const { tools, usage } = await analyzer.catalogue();
    print(isTyped ? { tools } : usage, isTyped);
  } finally {
    analyzer.stop();
  }
}

async function call(analyzer: Analyzer, [tool, json = '{}']: string[], isTyped: boolean): Promise<unknown> {
  if (tool === undefined) throw new UsageError('the required argument <TOOL> was not provided');
  let args: unknown;
  try {
    args = JSON.parse(json);
  } catch (error) {
    const next = `pass one JSON object in quotes, such as '{"folderPath": "src"}'`;
    throw new CallFailure(`invalid_args: the arguments are not valid JSON: ${messageOf(error)}\nnext: ${next}`);
  }
  for (const line of await analyzer.load()) console.error(line);
  return analyzer
    .call(tool, args, isTyped)
    .catch((error: unknown) => Promise.reject(new CallFailure(messageOf(error))));
}
