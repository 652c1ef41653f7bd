import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { absolute, dotnetRoot, hostOs, packageCache } from '../disk.js';
import type { HostOptions } from '../options.js';
import type { Freshness } from '../watch/watcher.js';

/** The native binary's flags: the name of each one's value, if it takes one, and its help. */
const FLAGS = {
  workspace: ['PATH', 'A .sln, .slnx, .slnf, project file or folder (also -p, --solution, --project)'],
  toolsets: ['NAMES', 'Comma-separated toolsets, or all [default: browse,navigate,workspace]'],
  framework: ['TFM', 'The framework to analyse projects under, where they have it'],
  configuration: ['NAME', 'The build configuration [default: Debug]'],
  property: ['NAME=VALUE', 'A global MSBuild property; may be repeated'],
  'allow-path': ['DIR', 'Another readable folder; may be repeated'],
  encoding: ['NAME', 'The code page of files that are not Unicode'],
  timeout: ['SECONDS', 'The limit for one call; 0 for none [default: 120]'],
  'max-chars': ['N', 'The default size of a page; 0 for no paging [default: 40000 for browse, else 8000]'],
  'no-watch': ['', 'Answer from the loaded snapshot until reload_solution'],
  poll: ['', 'Find changes by checking every file at each call, for folders that send no events'],
  'cache-size': ['MB', 'The most that the results of binding may take [default: 256]'],
  'no-sdk': ['', 'Ignore any installed .NET'],
  trust: ['', 'Needs the native binary'],
  'fsac-command': ['PROGRAM', 'Needs the native binary'],
  'fsac-args': ['WORDS', 'Needs the native binary'],
  sandbox: ['', 'Needs the native binary'],
  'sandbox-memory': ['MB', 'Needs the native binary'],
  'sandbox-module': ['FILE', 'Needs the native binary'],
} as const;

type Flag = keyof typeof FLAGS;
const NAMES = Object.keys(FLAGS) as Flag[];

function variableOf(name: Flag): string {
  return `SHARPSCOPE_${name.toUpperCase().replaceAll('-', '_')}`;
}

function helpOf(name: Flag): string {
  const [value, help] = FLAGS[name];
  return `  ${`--${name} ${value}`.padEnd(24)} ${help} [env: ${variableOf(name)}]`;
}

/** Those that only some commands take. */
export const COMMAND_OPTIONS = ['format', 'output', 'rules', 'severity'] as const;
type CommandOption = (typeof COMMAND_OPTIONS)[number];

/** The command line is wrong. */
export class UsageError extends Error {}

export const HELP = `Answers questions about a .NET solution, with no .NET installed. With no command, it is an MCP server on stdio.

Usage: sharpscope [OPTIONS] [COMMAND]

Commands:
  call TOOL [JSON] [--json]           Calls one tool and prints its answer
  tools [--json]                      Lists the tools and their arguments
  doctor [--json]                     Says what was found and loaded, what was not, and why
  check [PATH]                        Prints compile errors, and exits with 1 if there are any
  lint [PATH] [--rules RULES]         Prints antipatterns, and exits with 1 if there are any
                                      Both take --format text|json|sarif and --severity info|warning|error
  config claude|vscode|cursor|codex   Prints an MCP client's configuration for these flags
  index                               Writes a SCIP index; needs the native binary

Options:
${NAMES.map(helpOf).join('\n')}
  -h, --help
  -V, --version`;

export class CommandLine {
  readonly words: string[];
  readonly #given: Record<string, unknown>;

  constructor(argv: string[]) {
    const text = { type: 'string', multiple: true } as const;
    const options: ParseArgsConfig['options'] = {
      ...Object.fromEntries(NAMES.map((name) => [name, FLAGS[name][0] ? text : { type: 'boolean' }])),
      workspace: { ...text, short: 'p' },
      solution: text,
      project: text,
      format: text,
      output: text,
      rules: text,
      severity: text,
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'V' },
    };
    try {
      const { values, positionals } = parseArgs({ args: argv, options, allowPositionals: true });
      const given: Record<string, unknown> = values;
      this.#given = { ...given, workspace: given.workspace ?? given.solution ?? given.project };
      this.words = positionals;
    } catch (error) {
      throw new UsageError((error as Error).message);
    }
  }

  has(name: 'json' | 'help' | 'version' | CommandOption): boolean {
    return this.#given[name] !== undefined;
  }

  all(name: CommandOption): string[] {
    const given = this.#given[name];
    return Array.isArray(given) ? given : [];
  }

  choice(name: CommandOption, choices: readonly string[]): string | undefined {
    const value = this.all(name).at(-1);
    if (value === undefined || choices.includes(value)) return value;
    throw new UsageError(`invalid value '${value}' for '--${name}': expected one of ${choices.join(', ')}`);
  }

  /** From the command line, else from the environment. A switch that is on has one empty value. */
  #values(name: Flag): string[] {
    const given = this.#given[name];
    if (given !== undefined) return Array.isArray(given) ? given : [''];
    const value = process.env[variableOf(name)];
    if (!value) return [];
    if (FLAGS[name][0]) return [value];
    return /^(0|f|false|n|no|off)$/i.test(value) ? [] : [''];
  }

  #number(name: Flag, isValid: (value: number) => boolean): number | undefined {
    const text = this.#values(name).at(-1);
    if (text === undefined) return undefined;
    if (text.trim() && Number(text) >= 0 && isValid(Number(text))) return Number(text);
    throw new UsageError(`invalid value '${text}' for '--${name}': expected a number, 0 or more`);
  }

  #paths(name: 'workspace' | 'allow-path'): string[] {
    const split = (path: string): string[] =>
      name === 'workspace' || existsSync(path) ? [path] : path.split(delimiter);
    return this.#values(name).flatMap(split).map(absolute);
  }

  /** Nothing for no limit. */
  get timeoutSeconds(): number | undefined {
    return (this.#number('timeout', Number.isFinite) ?? 120) || undefined;
  }

  /** The first flag given that only the native binary can honour. */
  get nativeOnly(): string | undefined {
    return NAMES.find((name) => /^(trust|fsac|sandbox)/.test(name) && this.#values(name).length > 0);
  }

  get freshness(): Freshness {
    if (this.#values('no-watch').length > 0) return 'fixed';
    return this.#values('poll').length > 0 ? 'poll' : 'watch';
  }

  get options(): HostOptions {
    return {
      workspace: this.#paths('workspace').at(-1) ?? '',
      searchFolders: [absolute('.')],
      homeFolder: absolute(homedir()),
      cacheMb: this.#number('cache-size', (size) => Number.isInteger(size) && size < 2 ** 32),
      toolsets: this.#values('toolsets'),
      framework: this.#values('framework').at(-1),
      configuration: this.#values('configuration').at(-1),
      properties: this.#values('property'),
      allowPaths: this.#paths('allow-path'),
      encoding: this.#values('encoding').at(-1),
      maxChars: this.#number('max-chars', (count) => Number.isInteger(count) && count < 2 ** 32),
      os: hostOs(),
      dotnetRoot: this.#values('no-sdk').length > 0 ? undefined : dotnetRoot(),
      packageCache: this.#values('no-sdk').length > 0 ? undefined : packageCache(),
    };
  }

  /** The flags that were given, with absolute paths. */
  toArguments(): string[] {
    return NAMES.flatMap((name) => {
      const values = name === 'workspace' || name === 'allow-path' ? this.#paths(name) : this.#values(name);
      return values.flatMap((value) => (FLAGS[name][0] ? [`--${name}`, value] : [`--${name}`]));
    });
  }
}
