import { openWorkspace, type ToolName, type Workspace } from 'sharpscope';
import type { Folder } from '../folder/folder';
import { messageOf } from '../format';
import type { Reply, Request } from './protocol';
import { blobProvider } from './provider';

let workspace: Workspace;
let base: string;
/** Where the console has moved the base directory to. The views keep to `base`, so that their paths stay valid. */
let consoleBase: string | undefined;
let queue = Promise.resolve();

const reply = (message: Reply): void => postMessage(message);

export const methods = {
  async open({ root, files }: Folder, solution: string | undefined) {
    workspace = await openWorkspace({
      workspace: solution ?? root,
      provider: blobProvider(files),
      allowPaths: [root],
      onProgress: (progress) => reply({ progress }),
    });
    base = (await workspace.call('set_resolve_base_path', { basePath: '' })).resolveBaseDirectory;
    const { entries: types } = await workspace.call('list_classes_in_namespace', { kinds: ['all'], limit: 0 });
    return { base, types, report: await workspace.doctor(), tools: workspace.listTools() };
  },

  async query(tool: ToolName, args: unknown): Promise<unknown> {
    if (consoleBase) await workspace.call('set_resolve_base_path', { basePath: base });
    try {
      return await workspace.call(tool, args as never);
    } finally {
      if (consoleBase) await workspace.call('set_resolve_base_path', { basePath: consoleBase });
    }
  },

  async run(tool: string, args: unknown, isTyped: boolean): Promise<string[]> {
    const blocks = isTyped
      ? [JSON.stringify(await workspace.call(tool as ToolName, args as never), null, 2)]
      : await workspace.callText(tool, args);
    if (tool === 'set_resolve_base_path') {
      consoleBase = (await workspace.call(tool, { basePath: '.' })).resolveBaseDirectory;
    }
    return blocks;
  },
};

addEventListener('message', ({ data: { id, method, args } }: MessageEvent<Request>) => {
  queue = queue.then(async () => {
    try {
      reply({ id, result: await Reflect.apply(methods[method], undefined, args) });
    } catch (error) {
      reply({ id, error: messageOf(error) });
    }
  });
});
