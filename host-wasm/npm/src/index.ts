export { SharpscopeError } from './error.js';
export type { FileContent, FileMap, FileProvider, FolderEntry } from './files.js';
export type * from './generated/tools.js';
export { registerTools, type ToolRegistry } from './mcp.js';
export type { AnalysisOptions, ToolInfo } from './options.js';
export { type OpenOptions, openWorkspace, type StagedEdit, type ToolName, type Workspace } from './workspace.js';
