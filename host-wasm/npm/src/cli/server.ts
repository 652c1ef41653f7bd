import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Server as McpServer, ServerContext } from '@modelcontextprotocol/server';
import { absolute, isFolder } from '../disk.js';
import { toolResult } from '../mcp.js';
import type { Notice } from '../workspace.js';
import type { Analyzer } from './analyzer.js';
import type { Serve } from './plan.js';

export type Sdk = typeof import('./sdk.js');

/** How long calls in flight may still answer after standard input has closed. */
const GRACE_MS = 2000;
/** A client that offers roots and then says nothing must not keep every call waiting. */
const ROOTS_PATIENCE_MS = 3000;

/** Serves MCP until standard input closes. The handshake never waits for the load; a call does. */
export async function serve(plan: Serve, analyzer: Analyzer, sdk: Promise<Sdk>): Promise<void> {
  const { tools, instructions, version } = plan;
  const { workspace } = plan.setup.options;
  const solutionIsRead = new Promise<unknown>((resolve, reject) => {
    // Without a workspace, nothing starts until the client can be asked for its roots.
    if (!workspace) return resolve(undefined);
    analyzer.on('progress', ({ phase }) => phase !== 'solution' && resolve(phase));
    load(analyzer).then(resolve, reject);
    // Searching a folder for its solution can take long, and a failure there is told to each call instead.
    if (isFolder(workspace)) resolve(undefined);
  });
  const [{ Server, serveStdio }] = await Promise.all([sdk, solutionIsRead]);

  const inFlight = new Set<Promise<unknown>>();
  const closed = once(process.stdin, 'close');
  serveStdio(() => {
    // The low-level server, so that the catalogue and every error are the module's own.
    const server = new Server({ name: 'sharpscope', version }, { capabilities: { tools: {} }, instructions });
    let searched: Promise<void> | undefined;
    const search = (): Promise<void> => {
      searched = Promise.resolve(searched).then(async () => {
        if (workspace) return;
        analyzer.searchIn(await rootsOf(server));
        if (!analyzer.hasStartedLoading) load(analyzer).catch(() => {});
      });
      return searched;
    };
    server.oninitialized = () => void (searched ?? search());
    server.setNotificationHandler('notifications/roots/list_changed', search);
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      await (searched ?? search());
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

async function load(analyzer: Analyzer): Promise<void> {
  const log = await analyzer.load();
  if (log.length > 0) console.error(log.join('\n'));
}

/** The client's roots that are folders on this machine, else the working folder. */
async function rootsOf(server: McpServer): Promise<string[]> {
  const asked = server.getClientCapabilities()?.roots && server.listRoots(undefined, { timeout: ROOTS_PATIENCE_MS });
  const listed = await asked?.catch(() => undefined);
  const folders = (listed?.roots ?? []).flatMap(({ uri }) => {
    try {
      return [fileURLToPath(uri)].filter(isFolder);
    } catch {
      return [];
    }
  });
  return (folders.length > 0 ? folders : ['.']).map(absolute);
}

function progressReporter({ mcpReq }: ServerContext): (notice: Notice) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let reported = -1;
  return ({ percent, message }) => {
    // The protocol wants each notification to show more progress than the last.
    if (progressToken === undefined || percent <= reported) return;
    reported = percent;
    const params = { progressToken, progress: reported, total: 100, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}
