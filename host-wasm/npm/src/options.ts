/** The options that follow the command line's flags. */
export interface AnalysisOptions {
  /** Default: `browse`, `navigate` and `workspace`. */
  toolsets?: readonly string[];
  /** The framework of the projects that have it. Default: each one's newest. */
  framework?: string;
  /** Default: `Debug`. */
  configuration?: string;
  /** Global MSBuild properties, each as `Name=Value`. */
  properties?: readonly string[];
  /** Absolute paths of further readable folders. */
  allowPaths?: readonly string[];
  /** The code page of files that are not Unicode. Default: guessed for each file. */
  encoding?: string;
  /** The size of a page; 0 for no paging. */
  maxChars?: number;
  /** For conditions in project files. Default: `linux`. */
  os?: 'linux' | 'macos' | 'windows';
  /** The folder of an installed .NET, as the provider knows it. */
  dotnetRoot?: string;
  /** NuGet's global packages folder, as the provider knows it. */
  packageCache?: string;
  /** The reference assemblies of .NET Framework, with a folder such as `v4.8` for each version. */
  frameworkAssemblies?: string;
  /** What paths in answers are relative to at first. Default: the workspace's folder. */
  baseDirectory?: string;
  /** The most that the results of binding may take. Default: 256. */
  cacheMb?: number;
}

/** What the command line adds. */
export interface HostOptions extends AnalysisOptions {
  /** Empty to look for one in `searchFolders`. */
  workspace: string;
  searchFolders?: readonly string[];
  homeFolder?: string;
  otherDotnetRoots?: readonly string[];
  followGlobalJson?: boolean;
  followNugetConfig?: boolean;
  appArtifacts?: string;
  /** Which solutions an earlier instance had open. */
  resume?: unknown;
}

/** A tool as MCP's `tools/list` describes it. */
export interface ToolInfo {
  name: string;
  description: string;
  inputSchema: {
    type: 'object';
    properties: Record<string, { type: 'string' | 'boolean' | 'integer' | 'array' | 'object'; description: string }>;
    required?: string[];
  };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; idempotentHint: boolean; openWorldHint: boolean };
}
