import { defaultModule, Engine } from './engine.js';
import { SharpscopeError, toSharpscopeError } from './error.js';
import { type FileContent, type FileMap, type FileProvider, resolvePath, splitPath } from './files.js';
import type { DoctorReport, Progress, Tools } from './generated/tools.js';
import type { AnalysisOptions, ToolInfo } from './options.js';
import { Overlay } from './overlay.js';

export type ToolName = keyof Tools;

export interface OpenOptions extends AnalysisOptions {
  /** The solution, project or folder. Default: `/`. */
  workspace?: string;
  /** Files in memory. With a provider too, they lie over its files. */
  files?: FileMap;
  provider?: FileProvider;
  onProgress?: (progress: Progress) => void;
  /** For a host that compiles `sharpscope/sharpscope.wasm` itself. */
  module?: WebAssembly.Module;
}

/** An open workspace. Calls run in order, and each sees every change made before it. They throw `SharpscopeError`. */
export interface Workspace {
  /** What an MCP server should tell its client about these tools. */
  readonly instructions: string;
  /** The size of the module's memory. */
  readonly memoryBytes: number;
  listTools(): ToolInfo[];
  /** The tool's typed result. */
  call<Name extends ToolName>(tool: Name, args: Tools[Name]['arguments']): Promise<Tools[Name]['result']>;
  /** The tool's text blocks, as an MCP client would get them. */
  callText(tool: string, args?: unknown): Promise<string[]>;
  /** What was found and loaded, what was not, and why. */
  doctor(): Promise<DoctorReport>;
  /** Sets or adds a file, in memory only. A relative path is taken from the workspace's folder. */
  updateFile(path: string, content: FileContent): void;
  /** Removes a file or a folder, in memory only. */
  removeFile(path: string): void;
  /** Says that a file or a folder has changed in the provider. */
  invalidate(path: string): void;
  /** Lets the module's memory be collected. */
  close(): void;
}

/** Loads a workspace into an instance of the module of its own. */
export async function openWorkspace(options: OpenOptions): Promise<Workspace> {
  const workspace = await WasmWorkspace.create(options);
  await workspace.load();
  return workspace;
}

export class WasmWorkspace implements Workspace {
  readonly instructions: string;
  /** The text of `sharpscope tools`. */
  readonly usage: string[];
  readonly #tools: ToolInfo[];
  readonly #files: Overlay;
  readonly #folder: string;
  readonly #start: (baseDirectory: string | undefined) => Promise<Engine>;
  readonly #onProgress: OpenOptions['onProgress'];
  /** Nothing after a trap, until the next call. */
  #engine: Engine | undefined;
  #baseDirectory: string | undefined;
  #log: string[] | undefined;
  #changed = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  private constructor(options: OpenOptions, path: string, engine: Engine, start: (base?: string) => Promise<Engine>) {
    this.#engine = engine;
    this.#start = start;
    this.#onProgress = options.onProgress;
    this.#folder = /\.(sln[xf]?|\w+proj)$/i.test(path) ? (splitPath(path)?.[0] ?? path) : path;
    this.#tools = engine.session.tools();
    this.instructions = engine.session.instructions();
    this.usage = engine.session.usage();
    this.#files = new Overlay(options.provider);
    const files = options.files instanceof Map ? options.files : Object.entries(options.files ?? {});
    for (const [name, content] of files) this.#files.write(resolvePath('/', name), checked(name, content));
  }

  /** Checks the options, and reads nothing yet. */
  static async create(options: OpenOptions): Promise<WasmWorkspace> {
    const { files, provider, onProgress: _, module, workspace = '/', ...analysis } = options;
    if (!files && !provider) throw invalid('there are no files to open', 'pass files, a provider, or both');
    const path = resolvePath('/', workspace);
    const start = async (baseDirectory = analysis.baseDirectory): Promise<Engine> =>
      Engine.start(module ?? (await defaultModule()), { ...analysis, workspace: path, baseDirectory });
    const engine = await start().catch((error: unknown) => Promise.reject(toSharpscopeError(error)));
    return new WasmWorkspace(options, path, engine, start);
  }

  get memoryBytes(): number {
    return this.#engine?.memoryBytes ?? 0;
  }

  get baseDirectory(): string | undefined {
    return this.#baseDirectory;
  }

  listTools(): ToolInfo[] {
    return structuredClone(this.#tools);
  }

  /** The lines for a log. */
  load(): Promise<string[]> {
    return this.#withEngine(() => this.#log ?? []);
  }

  call<Name extends ToolName>(tool: Name, args: Tools[Name]['arguments']): Promise<Tools[Name]['result']> {
    return this.answer(tool, args, true) as Promise<Tools[Name]['result']>;
  }

  callText(tool: string, args?: unknown): Promise<string[]> {
    return this.answer(tool, args, false) as Promise<string[]>;
  }

  async answer(tool: string, args: unknown, isTyped: boolean): Promise<unknown> {
    const json = JSON.stringify(args ?? {});
    return this.#withEngine((engine) => engine.run(engine.session.call(String(tool), json, isTyped), this.#files));
  }

  doctor(): Promise<DoctorReport> {
    return this.report(true) as Promise<DoctorReport>;
  }

  report(isTyped: boolean): Promise<unknown> {
    return this.#withEngine((engine) => engine.finish(JSON.parse(engine.session.doctor(isTyped))));
  }

  updateFile(path: string, content: FileContent): void {
    checked(path, content);
    this.#change(path, (resolved) => this.#files.write(resolved, content));
  }

  removeFile(path: string): void {
    this.#change(path, (resolved) => this.#files.remove(resolved));
  }

  invalidate(path: string): void {
    this.#change(path, () => {});
  }

  close(): void {
    this.#isClosed = true;
    this.#queue = this.#queue.then(() => {
      this.#engine = undefined;
    });
  }

  /** A change waits its turn too, so that a call never sees half of one. */
  #change(path: string, apply: (resolved: string) => void): void {
    const resolved = resolvePath(this.#folder, path);
    this.#queue = this.#queue.then(() => {
      apply(resolved);
      this.#changed.add(resolved);
    });
  }

  #withEngine<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    if (this.#isClosed) return Promise.reject(invalid('the workspace is closed', 'open it again'));
    const result = this.#queue.then(async () => {
      try {
        const engine = await this.#upToDate();
        const answer = await work(engine);
        this.#baseDirectory = engine.baseDirectory;
        return answer;
      } catch (error) {
        // Anything but an error that the module returned may have left it half way.
        if (!(error instanceof SharpscopeError)) [this.#engine, this.#log] = [undefined, undefined];
        throw toSharpscopeError(error);
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #upToDate(): Promise<Engine> {
    this.#engine ??= await this.#start(this.#baseDirectory);
    const { session } = this.#engine;
    if (!this.#log || this.#changed.size > 0) {
      const job = this.#log ? session.refresh([...this.#changed]) : session.load();
      this.#log = (await this.#engine.run(job, this.#files, this.#log ? undefined : this.#onProgress)) as string[];
      this.#changed.clear();
    }
    return this.#engine;
  }
}

function invalid(cause: string, next: string): SharpscopeError {
  return new SharpscopeError({ code: 'invalid_args', cause, next });
}

function checked(path: string, content: FileContent): FileContent {
  if (typeof content === 'string' || ArrayBuffer.isView(content)) return content;
  throw invalid(`the content of ${path} is neither text nor bytes`, 'pass a string or a Uint8Array');
}
