// @ts-check
import { test } from 'node:test';
import { assertFacts, recorded } from './record.mjs';
import { depot } from './workspaces.mjs';

/**
 * @typedef {{ type: string, items?: Schema, properties?: Record<string, Schema>, additionalProperties?: Schema }} Schema
 * @typedef {{ name: string, inputSchema: Schema & { required?: string[] }, annotations: Record<string, boolean> }} Tool
 * @typedef {{ arguments: Record<string, string>, required: string[], annotations: Record<string, boolean> }} ToolFacts
 */

export const TOOLSETS = ['browse', 'navigate', 'workspace', 'analyze', 'edit', 'editor', 'debug'];

/** @type {(toolset: string) => Record<string, ToolFacts>} */
export const releasedTools = (toolset) => JSON.parse(recorded(`tools/${toolset}.json`));

/** @type {(schema: Schema) => string} */
function spell({ type, items, properties, additionalProperties }) {
  if (items) return `${spell(items)}[]`;
  if (additionalProperties) return `{ *: ${spell(additionalProperties)} }`;
  if (!properties) return type;
  const fields = Object.entries(properties).map(([name, field]) => `${name}: ${spell(field)}`);
  return `{ ${fields.join(', ')} }`;
}

/**
 * Descriptions are left out: they may be reworded.
 * @type {(tool: Tool) => [string, ToolFacts]}
 */
function factsOf({ name, inputSchema, annotations }) {
  const types = Object.entries(inputSchema.properties ?? {}).map(([argument, schema]) => [argument, spell(schema)]);
  return [
    name,
    { arguments: Object.fromEntries(types), required: [...(inputSchema.required ?? [])].sort(), annotations },
  ];
}

/** @type {(host: import('./command-line.mjs').Host, toolset: string) => void} */
export function testToolset(host, toolset) {
  test(`the tools of ${toolset} keep their arguments and annotations`, async (t) => {
    const flags = ['--toolsets', toolset, ...(toolset === 'debug' ? ['--trust'] : [])];
    const { client } = await host.serve(t, { cwd: depot(), flags });
    const { tools } = await client.listTools();
    assertFacts(`tools/${toolset}.json`, Object.fromEntries(tools.map(factsOf)));
  });
}
