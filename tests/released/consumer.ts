// Written against the first release. It is type-checked against today's package, and never run.
import * as sharpscope from 'sharpscope';
import { type DiskOptions, openDiskWorkspace } from 'sharpscope/node';

export type {
  AnalysisOptions,
  ApiLine,
  ArchitectureEntry,
  ArchitectureReport,
  Brief,
  CallLine,
  ChangedFile,
  ChangeImpact,
  CheckReport,
  Closed,
  CodeAction,
  CodeSpot,
  Completion,
  ComplexityLine,
  CycleStep,
  DependencyCycle,
  DiffHunk,
  DoctorReport,
  DuplicateGroup,
  EndpointLine,
  ErrorCode,
  FileContent,
  FileMap,
  FileProvider,
  FindingLine,
  FlowReport,
  FlowStatement,
  FlowVariable,
  FolderEntry,
  FormatHunk,
  Formatting,
  Gap,
  HierarchyLine,
  ImpactLine,
  LintResult,
  MatchingLine,
  MethodSection,
  OpenOptions,
  Outline,
  OutlineLine,
  Overload,
  Package,
  Page,
  Phase,
  Preview,
  ProblemKind,
  ProblemReport,
  Progress,
  ProjectGraph,
  ProjectHealth,
  ProjectNode,
  ProjectReport,
  References,
  Relation,
  SearchResult,
  SelectorFailure,
  ServerStatus,
  ServiceConsumer,
  ServiceLine,
  Severity,
  SolutionLine,
  StagedEdit,
  StepReport,
  SymbolMatch,
  SymbolSection,
  SymbolSource,
  SymbolSummary,
  ToolInfo,
  ToolName,
  ToolRegistry,
  Tools,
  TreeLine,
  TypeApi,
  TypeSection,
  UseLine,
  Verdict,
  Workspace,
  WorkspaceState,
} from 'sharpscope';

const entry: sharpscope.FolderEntry = { name: 'A.cs', kind: 'file', link: '/B.cs' };
const options: sharpscope.OpenOptions = {
  workspace: '/',
  files: new Map([['A.cs', new Uint8Array()]]),
  provider: { read: async () => null, list: () => [entry] },
  onProgress: ({ phase, done, total }) => `${phase} ${done / total}`,
  module: new WebAssembly.Module(new Uint8Array()),
  fsharpModule: () => WebAssembly.compile(new Uint8Array()),
  toolsets: ['all'],
  framework: 'net8.0',
  configuration: 'Release',
  properties: ['A=b'],
  allowPaths: ['/other'],
  encoding: 'gbk',
  maxChars: 0,
  os: 'macos',
  dotnetRoot: '/dotnet',
  packageCache: '/packages',
  baseDirectory: '/',
  cacheMb: 1,
};
const onDisk: DiskOptions = { freshness: 'poll', toolsets: options.toolsets };
const workspace: sharpscope.Workspace = await sharpscope.openWorkspace(options);
sharpscope.registerTools({ registerTool: () => {} }, await openDiskWorkspace('.', onDisk));

export const facts: [string, number, string] = [workspace.instructions, workspace.memoryBytes, workspace.baseDirectory];
export const hints: boolean[] = workspace.listTools().map((tool) => tool.annotations.readOnlyHint);
export const blocks: string[] = await workspace.callText('reload_solution');
export const projects: string[] = (await workspace.doctor()).projects.map((project) => project.name);
export const bytes: (Uint8Array | null)[] = (await workspace.stagedEdits()).flatMap((edit) => [
  edit.before,
  edit.after,
]);
const references: sharpscope.References = await workspace.call('find_references', { symbol: 'A', contextLines: 1 });
export const lines: number[] = references.uses.entries.map((use) => use.line);
export const code: sharpscope.ErrorCode = new sharpscope.SharpscopeError({ code: 'timeout', cause: '', next: '' }).code;
workspace.updateFile('A.cs', 'class A { }');
workspace.removeFile('A.cs');
workspace.invalidate('A.cs');
workspace.close();
