import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { registerTools } from 'sharpscope';
import { openDiskWorkspace } from 'sharpscope/node';

const workspace = await openDiskWorkspace(process.argv[2] ?? '.');

/** A tool of the host's own, built on a typed result. */
async function countTypes() {
  const { entries } = await workspace.call('list_classes_in_namespace', { kinds: ['all'], limit: 0 });
  const counts = new Map<string, number>();
  for (const { kind } of entries) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const lines = [...counts].map(([kind, count]) => `${kind}: ${count}`);
  return { content: [{ type: 'text' as const, text: lines.sort().join('\n') }] };
}

serveStdio(() => {
  const server = new McpServer({ name: 'node-host', version: '1.0.0' }, { instructions: workspace.instructions });
  server.registerTool('count_types', { description: "Counts the solution's types by kind." }, countTypes);
  registerTools(server, workspace);
  return server;
});
