import { fileURLToPath } from 'node:url';
import { type CommandLine, UsageError } from './flags.js';

/** Where a client keeps its configuration, and what to add there. */
export function clientConfiguration(client: string | undefined, line: CommandLine): [string, string] {
  const command = process.execPath;
  const args = [fileURLToPath(new URL('./main.js', import.meta.url)), ...line.toArguments()];
  const servers = (key: string, server: object): string => JSON.stringify({ [key]: { sharpscope: server } }, null, 2);
  switch (client) {
    case 'claude':
      return ['.mcp.json or claude_desktop_config.json', servers('mcpServers', { command, args })];
    case 'cursor':
      return ['.cursor/mcp.json', servers('mcpServers', { command, args })];
    case 'vscode':
      return ['.vscode/mcp.json', servers('servers', { type: 'stdio', command, args })];
    case 'codex':
      return [
        '~/.codex/config.toml',
        `[mcp_servers.sharpscope]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
      ];
    default:
      throw new UsageError(`invalid value '${client ?? ''}' for the client: expected claude, vscode, cursor or codex`);
  }
}
