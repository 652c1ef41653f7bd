import { toSharpscopeError } from './error.js';
import type { ToolInfo } from './options.js';
import type { Workspace } from './workspace.js';

/** A Standard Schema that publishes ours and leaves the checking to the module, which is forgiving on purpose. */
interface PassThroughSchema {
  '~standard': {
    version: 1;
    vendor: string;
    validate(value: unknown): { value: unknown };
    jsonSchema: Record<'input' | 'output', () => Record<string, unknown>>;
  };
}

export interface ToolConfig {
  description: string;
  inputSchema: PassThroughSchema;
  annotations: ToolInfo['annotations'];
}

export type ToolResult = { content: { type: 'text'; text: string }[]; isError: boolean };

/** What is needed of an `McpServer` from `@modelcontextprotocol/server`. */
export interface ToolRegistry {
  registerTool(name: string, config: never, callback: never): unknown;
}

export function toolConfig({ description, inputSchema, annotations }: ToolInfo): ToolConfig {
  const jsonSchema = { input: () => inputSchema, output: () => inputSchema };
  const validate = (value: unknown): { value: unknown } => ({ value });
  return {
    description,
    annotations,
    inputSchema: { '~standard': { version: 1, vendor: 'sharpscope', validate, jsonSchema } },
  };
}

export async function toolResult(blocks: Promise<string[]>): Promise<ToolResult> {
  try {
    return { content: (await blocks).map((text) => ({ type: 'text', text })), isError: false };
  } catch (error) {
    return { content: [{ type: 'text', text: toSharpscopeError(error).message }], isError: true };
  }
}

/** Registers the workspace's tools on a host's own MCP server. */
export function registerTools(server: ToolRegistry, workspace: Pick<Workspace, 'listTools' | 'callText'>): void {
  for (const tool of workspace.listTools()) {
    const callback = (args: unknown): Promise<ToolResult> => toolResult(workspace.callText(tool.name, args));
    server.registerTool(tool.name, toolConfig(tool) as never, callback as never);
  }
}
