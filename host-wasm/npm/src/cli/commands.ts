import { readFileSync } from 'node:fs';
import { absolute } from '../disk.js';
import { messageOf, SharpscopeError, toSharpscopeError } from '../error.js';
import { Analyzer } from './analyzer.js';
import { clientConfiguration } from './config.js';
import { COMMAND_OPTIONS, CommandLine, HELP, UsageError } from './flags.js';
import { serve } from './server.js';

/** A failed call, which is printed with its code. Other errors end the process before any call. */
class CallFailure extends Error {}

/** The commands for CI: the tool that answers each, its toolset, and the options that it takes. */
const REPORTS = new Map([
  ['check', { tool: 'check', toolset: 'navigate', options: ['format', 'severity'] }],
  ['lint', { tool: 'detect_antipatterns', toolset: 'analyze', options: ['format', 'severity', 'rules'] }],
]);

/** The command line on the WebAssembly module. Returns the exit code. */
export async function run(argv: string[]): Promise<number> {
  process.stdout.on('error', () => {});
  try {
    return (await dispatch(new CommandLine(argv))) ?? 0;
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

function print(answer: unknown, isTyped = false): undefined {
  process.stdout.write(`${isTyped ? JSON.stringify(answer, null, 2) : [answer].flat().join('\n')}\n`);
}

function needsNative(what: string, otherRemedy = ''): SharpscopeError {
  const cause = `${what} needs the native binary, and this is the WebAssembly module in Node`;
  const next = `install sharpscope-${process.platform}-${process.arch} and unset SHARPSCOPE_HOST${otherRemedy}`;
  return new SharpscopeError({ code: 'unavailable', cause, next });
}

/** Returns the exit code, where it may be other than 0. */
async function dispatch(line: CommandLine): Promise<number | undefined> {
  const [command, ...operands] = line.words;
  if (line.has('help') || command === 'help') return print(HELP);
  if (line.has('version')) return print(`sharpscope ${version()}`);
  const extra = operands[{ call: 2, config: 1, check: 1, lint: 1 }[command ?? ''] ?? 0];
  if (extra !== undefined) throw new UsageError(`unexpected argument '${extra}'`);
  if (command === 'index') throw needsNative('index');
  const reporter = REPORTS.get(command ?? '');
  const stray = COMMAND_OPTIONS.find((name) => line.has(name) && !reporter?.options.includes(name));
  if (stray) throw new UsageError(`unexpected argument '--${stray}'`);
  if (reporter && line.has('json')) throw new UsageError("unexpected argument '--json'");
  if (line.nativeOnly) throw needsNative(`--${line.nativeOnly}`, ', or drop the flag');
  if (command === 'config') {
    const [file, text] = clientConfiguration(operands[0], line);
    console.error(`Add this to ${file}:`);
    return print(text);
  }
  const options = reporter ? { ...line.options, toolsets: [reporter.toolset] } : line.options;
  // A command answers once, so there is nothing to watch for.
  const analyzer = new Analyzer(
    { options, freshness: command === undefined ? line.freshness : 'fixed' },
    line.timeoutSeconds,
  );
  const isTyped = line.has('json');
  try {
    if (command === undefined) return await serve(analyzer, options.workspace, version()).then(() => 0);
    if (reporter) return await report(analyzer, reporter.tool, line);
    if (command === 'call') return print(await call(analyzer, operands, isTyped), isTyped);
    if (command === 'doctor') return print(await analyzer.doctor(isTyped), isTyped);
    if (command !== 'tools') throw new UsageError(`unrecognized subcommand '${command}'`);
    const { tools, usage } = await analyzer.catalogue();
    return print(isTyped ? { tools } : usage, isTyped);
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
  return answer(analyzer, tool, args, isTyped);
}

/** Given a `format`, the module renders the whole report and says whether it has passed. */
async function report(analyzer: Analyzer, tool: string, line: CommandLine): Promise<number> {
  const path = line.words[1];
  const args = {
    path: path === undefined ? null : absolute(path),
    format: line.choice('format', ['text', 'json', 'sarif']) ?? 'text',
    severity: line.choice('severity', ['info', 'warning', 'error']) ?? null,
    limit: 0,
    ...(line.has('rules') ? { rules: line.all('rules') } : {}),
  };
  const { text, passed } = (await answer(analyzer, tool, args, true)) as { text: string; passed: boolean };
  print(text);
  return passed ? 0 : 1;
}

async function answer(analyzer: Analyzer, tool: string, args: unknown, isTyped: boolean): Promise<unknown> {
  for (const line of await analyzer.load()) console.error(line);
  return analyzer
    .call(tool, args, isTyped)
    .catch((error: unknown) => Promise.reject(new CallFailure(messageOf(error))));
}
