import { defaultModule, Engine, type Instance, instantiate, type Job, type Session, startLog } from './engine.js';
import { messageOf, SharpscopeError, toSharpscopeError } from './error.js';
import { type FileContent, type FileMap, type FileProvider, resolvePath, splitPath } from './files.js';
import type { DoctorReport, Progress, Tools } from './generated/tools.js';
import { type Circumstances, type Incident, recordIncident } from './incidents.js';
import type { AnalysisOptions, HostOptions, ToolInfo } from './options.js';
import { Overlay } from './overlay.js';

export type ToolName = keyof Tools;

export interface OpenOptions extends AnalysisOptions {
  /** The solution, project or folder. Default: `/`. */
  workspace?: string;
  /** Files in memory. With a provider too, they lie over its files. */
  files?: FileMap;
  provider?: FileProvider;
  onProgress?: (progress: Progress) => void;
  /** Gets each line of a log of loads, calls and changes. It holds no source text. */
  onLog?: (line: string) => void;
  /** For a host that compiles `sharpscope/sharpscope.wasm` itself. */
  module?: WebAssembly.Module;
  /** @deprecated Never called: the one module reads F# too. */
  fsharpModule?: () => WebAssembly.Module | Promise<WebAssembly.Module>;
}

/** What a transaction does to one file. Write `after` only if the file still holds `before`. */
export interface StagedEdit {
  /** Absolute. */
  path: string;
  /** The bytes that it was staged from; `null` for a new file. */
  before: Uint8Array | null;
  /** In the file's own encoding; `null` for a file that is deleted or moved away. */
  after: Uint8Array | null;
  /** The path that it had before the transaction, if that was another. */
  movedFrom: string | null;
}

/** An open workspace. Calls run in order, and each sees every change made before it. They throw `SharpscopeError`. */
export interface Workspace {
  /** What an MCP server should tell its client about these tools. */
  readonly instructions: string;
  /** The size of the module's memory. */
  readonly memoryBytes: number;
  /** The absolute folder that paths in answers are relative to. `set_resolve_base_path` moves it. */
  readonly baseDirectory: string;
  listTools(): ToolInfo[];
  /** The tool's typed result. */
  call<Name extends ToolName>(tool: Name, args: Tools[Name]['arguments']): Promise<Tools[Name]['result']>;
  /** The tool's text blocks, as an MCP client would get them. */
  callText(tool: string, args?: unknown): Promise<string[]>;
  /** What was found and loaded, what was not, and why. */
  doctor(): Promise<DoctorReport>;
  /** What the open transaction changes, sorted by path. Once you have stored them, call `transaction_rollback`. */
  stagedEdits(): Promise<StagedEdit[]>;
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
export function openWorkspace(options: OpenOptions): Promise<Workspace> {
  return WasmWorkspace.open({ ...options, workspace: options.workspace || '/' }, { name: 'wasm' });
}

/** A provider's side that finds changes by itself. @internal */
export interface ChangeSource {
  /** Has a new session watch what it loads. */
  attach(session: Session): void;
  /** Every change that finished before now. */
  changes(): Promise<string[]>;
  /** Ends the watches, without calling the session, which may have trapped. */
  detach(): void;
}

/** What an MCP client is told of a load. */
export interface Notice {
  phase: Progress['phase'];
  percent: number;
  message: string;
}

interface Host {
  name: string;
  changes?: ChangeSource;
  /** How far any load has come, or that it is over. */
  onWait?: (notice: Notice | undefined) => void;
  /** Why an earlier workspace was given up, for the log. */
  restart?: string;
  /** The internal errors of earlier workspaces. */
  incidents?: Incident[];
}

type AllOptions = OpenOptions & HostOptions;
type Start = (resume: unknown, restart: string | undefined) => Promise<Engine>;

/** Left out of the declarations, which would otherwise need those of the generated bindings. @internal */
export class WasmWorkspace implements Workspace {
  readonly instructions: string;
  /** The latest internal errors. They outlive an instance. */
  readonly incidents: Incident[];
  /** Only `open` fills it: the command line has its catalogue already, and its handshake would wait for a second. */
  #tools: ToolInfo[] = [];
  readonly #files: Overlay;
  readonly #folder: string;
  readonly #start: Start;
  readonly #host: Host;
  readonly #onProgress: OpenOptions['onProgress'];
  /** Nothing after a trap, until the next call. */
  #engine: Engine | undefined;
  #baseDirectory: string | undefined;
  #saved: unknown;
  /** What came of this instance's first load. */
  #log: string[] | SharpscopeError | undefined;
  /** The instance's memory once it has held two snapshots at a time and answered from the second. */
  #settledBytes: number | undefined;
  #changed = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  /** Why the last instance was dropped. */
  #restart: string | undefined;

  private constructor(options: AllOptions, host: Host, engine: Engine, start: Start) {
    const path = resolvePath('/', options.workspace);
    this.#host = host;
    this.incidents = host.incidents ?? [];
    this.#saved = options.resume;
    this.#engine = engine;
    this.#start = start;
    this.#onProgress = options.onProgress;
    this.#folder = /\.(sln[xf]?|\w+proj)$/i.test(path) ? (splitPath(path)?.[0] ?? path) : path;
    this.instructions = engine.session.instructions();
    this.#files = new Overlay(options.provider);
    const files = options.files instanceof Map ? options.files : Object.entries(options.files ?? {});
    for (const [name, content] of files) this.#files.write(resolvePath('/', name), checked(name, content));
  }

  /** Checks the options, and reads nothing yet. The command line passes the instance that has read its words. */
  static async create(options: AllOptions, host: Host, first?: Instance): Promise<WasmWorkspace> {
    const { files, provider, onProgress: _, onLog, module, fsharpModule: __, ...analysis } = options;
    if (!files && !provider) throw invalid('there are no files to open', 'pass files, a provider, or both');
    const workspace = options.workspace && resolvePath('/', options.workspace);
    const start: Start = async (resume, restart) => {
      const instance = first ?? (await instantiate(await (module ?? defaultModule())));
      first = undefined;
      if (onLog) startLog(instance, host.name, onLog, restart);
      const engine = new Engine(instance, { ...analysis, workspace, resume });
      host.changes?.attach(engine.session);
      return engine;
    };
    try {
      return new WasmWorkspace(options, host, await start(options.resume, host.restart), start);
    } catch (error) {
      throw toSharpscopeError(error);
    }
  }

  static async open(options: AllOptions, host: Host): Promise<WasmWorkspace> {
    try {
      const workspace = await WasmWorkspace.create(options, host);
      workspace.#tools = workspace.#engine?.session.tools() ?? [];
      await workspace.load();
      return workspace;
    } catch (error) {
      host.changes?.detach();
      throw error;
    }
  }

  /** For `resume`. */
  get saved(): unknown {
    return this.#saved;
  }

  get memoryBytes(): number {
    return this.#engine?.memoryBytes ?? 0;
  }

  get baseDirectory(): string {
    return this.#baseDirectory ?? this.#folder;
  }

  listTools(): ToolInfo[] {
    return structuredClone(this.#tools);
  }

  /** The lines for a log. */
  load(): Promise<string[]> {
    return this.#withEngine(() =>
      this.#log instanceof SharpscopeError ? Promise.reject(this.#log) : (this.#log ?? []),
    );
  }

  call<Name extends ToolName>(tool: Name, args: Tools[Name]['arguments']): Promise<Tools[Name]['result']> {
    return this.answer(tool, args, true) as Promise<Tools[Name]['result']>;
  }

  callText(tool: string, args?: unknown): Promise<string[]> {
    return this.answer(tool, args, false) as Promise<string[]>;
  }

  async answer(tool: string, args: unknown, isTyped: boolean): Promise<unknown> {
    const json = JSON.stringify(args ?? {});
    const ask = (engine: Engine): Promise<unknown> => {
      const { session } = engine;
      if (session.wantsHostFacts(String(tool))) {
        const facts = { name: this.#host.name, freshness: session.freshness(), memoryBytes: this.memoryBytes };
        session.describeHost(JSON.stringify({ ...facts, incidents: this.incidents }));
      }
      return this.#run(engine, session.call(String(tool), json, isTyped));
    };
    return this.#withEngine(ask, { tool: String(tool), args });
  }

  doctor(): Promise<DoctorReport> {
    return this.report(true) as Promise<DoctorReport>;
  }

  stagedEdits(): Promise<StagedEdit[]> {
    return this.#withEngine(({ session }) => {
      const files: Pick<StagedEdit, 'path' | 'movedFrom'>[] | null = JSON.parse(session.stagedPaths());
      if (!files) throw invalid('no transaction is open', 'call transaction_start');
      const bytes = (index: number, isAfter: boolean): Uint8Array | null => session.stagedBytes(index, isAfter) ?? null;
      return files.map((file, index) => ({ ...file, before: bytes(index, false), after: bytes(index, true) }));
    });
  }

  report(isTyped: boolean): Promise<unknown> {
    return this.#withEngine((engine) => this.#run(engine, engine.session.doctor(isTyped)));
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
      this.#host.changes?.detach();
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

  #withEngine<T>(work: (engine: Engine) => T | Promise<T>, asked: Circumstances = {}): Promise<T> {
    if (this.#isClosed) return Promise.reject(invalid('the workspace is closed', 'open it again'));
    const attempt = async (): Promise<T> => {
      try {
        for (const path of (await this.#host.changes?.changes()) ?? []) this.#changed.add(path);
        if (this.#changed.size > 0 && this.#isBloated) this.#dropEngine('its memory has doubled');
        const isRefresh = this.#log !== undefined && this.#changed.size > 0;
        const engine = await this.#loaded();
        const answer = await work(engine);
        if (isRefresh) this.#settledBytes ??= engine.memoryBytes;
        this.#baseDirectory = engine.baseDirectory;
        this.#saved = engine.saved;
        return answer;
      } catch (error) {
        if (error instanceof SharpscopeError) throw error;
        // Anything but an error that the module returned may have left it half way.
        const panic = this.#engine?.lastPanic();
        this.#dropEngine(messageOf(error));
        throw recordIncident(this.incidents, error, { ...asked, panic });
      }
    };
    const result = this.#queue.then(attempt);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Only a new instance frees the names that the module has seen, but a transaction would not survive that. */
  get #isBloated(): boolean {
    const hasDoubled = this.#settledBytes !== undefined && this.memoryBytes >= 2 * this.#settledBytes;
    return hasDoubled && this.#engine?.session.stagedPaths() === 'null';
  }

  #dropEngine(reason: string): void {
    this.#host.changes?.detach();
    this.#restart = reason;
    this.#engine = undefined;
    this.#log = undefined;
    this.#settledBytes = undefined;
  }

  #run(engine: Engine, job: Job, onProgress?: OpenOptions['onProgress']): Promise<unknown> {
    return engine.run(job, this.#files, (progress) => {
      this.#host.onWait?.(progress && JSON.parse(job.notice()));
      if (progress) onProgress?.(progress);
    });
  }

  /** After a failed load the session is still usable: each call tries again, and another solution can be opened. */
  async #loaded(): Promise<Engine> {
    this.#engine ??= await this.#start(this.#saved, this.#restart);
    const { session } = this.#engine;
    if (this.#log) session.invalidate(JSON.stringify([...this.#changed]));
    this.#changed.clear();
    this.#log ??= await this.#run(this.#engine, session.load(), this.#onProgress).then(
      (log) => log as string[],
      (error: unknown) => (error instanceof SharpscopeError ? error : Promise.reject(error)),
    );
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
