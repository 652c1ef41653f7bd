import { once } from 'node:events';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerContext } from '@modelcontextprotocol/server';
import type { Progress } from '../generated/tools.js';
import { toolResult } from '../mcp.js';
import { type Analyzer, describe, percent } from './analyzer.js';

/** How long calls in flight may still answer after standard input has closed. */
const GRACE_MS = 2000;

/** Serves MCP until standard input closes. The handshake never waits for the load; a call does. */
export async function serve(analyzer: Analyzer, workspace: string, version: string): Promise<void> {
  const catalogue = analyzer.catalogue();
  const loaded = analyzer.load();
  const solutionIsRead = new Promise<unknown>((resolve, reject) => {
    analyzer.on('progress', ({ phase }) => phase !== 'solution' && resolve(phase));
    loaded.then(resolve, reject);
    // Searching a folder for its solution can take long, and a failure there is told to each call instead.
    if (statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) resolve(undefined);
  });
  loaded.then((log) => log.length > 0 && console.error(log.join('\n'))).catch(() => {});
  // The SDK takes about as long to import as a solution to load, so the two overlap.
  const [{ tools, instructions }, { Server }, { serveStdio }] = await Promise.all([
    catalogue,
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/server/stdio'),
    solutionIsRead,
  ]);

  const inFlight = new Set<Promise<unknown>>();
  const closed = once(process.stdin, 'close');
  serveStdio(() => {
    // The low-level server, so that the catalogue and every error are the module's own.
    const server = new Server({ name: 'sharpscope', version }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const report = progressReporter(context);
      if (analyzer.progress) report(analyzer.progress);
      analyzer.on('progress', report);
      const result = toolResult(analyzer.call(params.name, params.arguments, false) as Promise<string[]>);
      inFlight.add(result);
      await result;
      inFlight.delete(result);
      analyzer.off('progress', report);
      return result;
    });
    return server;
  });
  await Promise.race([closed, once(process.stdin, 'end')]);
  await Promise.race([Promise.all(inFlight), sleep(GRACE_MS, undefined, { ref: false })]);
}

function progressReporter({ mcpReq }: ServerContext): (progress: Progress) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let reported = -1;
  return (progress) => {
    // The protocol wants each notification to show more progress than the last.
    if (progressToken === undefined || percent(progress) <= reported) return;
    reported = percent(progress);
    const params = { progressToken, progress: reported, total: 100, message: describe(progress) };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}
