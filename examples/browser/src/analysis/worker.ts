import { type Brief, openWorkspace, type ToolName, type Workspace } from 'sharpscope';
import { type FlowStart, flowOf } from '../diagram/flow';
import { hierarchyOf } from '../diagram/hierarchy';
import type { Folder } from '../folder/folder';
import { causeOf, messageOf } from '../format';
import { partsOf, typeAt } from './declarations';
import type { Reply, Request, Survey } from './protocol';
import { FolderProvider } from './provider';

const reply = (message: Reply): void => postMessage(message);

const provider = new FolderProvider((path) => reply({ changedOnDisk: path }));
let workspace: Workspace;
let root: string;
let types: Brief[] = [];
let queue = Promise.resolve();

/** The panels' paths start at the opened folder, wherever the solution lies or the console has moved the base to. */
async function fromRoot<T>(work: () => Promise<T>): Promise<T> {
  const own = workspace.baseDirectory;
  if (own === root) return work();
  await workspace.call('set_resolve_base_path', { basePath: root });
  try {
    return await work();
  } finally {
    await workspace.call('set_resolve_base_path', { basePath: own });
  }
}

export const methods = {
  clearFiles: async () => provider.clearFiles(),
  addFiles: async (files: Folder['files']) => provider.addFiles(files),

  async open(folder: Pick<Folder, 'root' | 'solution'>) {
    root = folder.root;
    workspace = await openWorkspace({
      workspace: folder.solution ?? root,
      provider,
      allowPaths: [root],
      toolsets: ['browse', 'navigate', 'workspace', 'analyze'],
      onProgress: (progress) => reply({ progress }),
    });
    return workspace.listTools();
  },

  async survey(): Promise<Survey> {
    try {
      const all = await fromRoot(() => workspace.call('list_classes_in_namespace', { kinds: ['all'], limit: 0 }));
      types = all.entries;
      return { types, report: await workspace.doctor() };
    } catch (error) {
      types = [];
      return { types, obstacle: causeOf(error) };
    }
  },

  /** Without a text, the file is the folder's again. */
  async edit(path: string, text: string | undefined): Promise<void> {
    if (text === undefined) provider.edits.delete(path);
    else provider.edits.set(path, text);
    workspace.invalidate(path);
  },

  lastRead: async (path: string) => provider.lastRead.get(path),
  query: (tool: ToolName, args: unknown): Promise<unknown> => fromRoot(() => workspace.call(tool, args as never)),
  typeAt: (path: string, line: number) => fromRoot(() => typeAt(workspace, types, path, line)),
  partsOf: (type: Brief) => fromRoot(() => partsOf(workspace, type)),
  hierarchy: (type: Brief) => fromRoot(() => hierarchyOf(workspace, type)),
  flow: (start: FlowStart) => fromRoot(() => flowOf(workspace, start)),

  /** For the console, so its paths are as an agent would get them. */
  async run(tool: string, args: unknown, isTyped: boolean): Promise<string[]> {
    if (!isTyped) return workspace.callText(tool, args);
    return [JSON.stringify(await workspace.call(tool as ToolName, args as never), null, 2)];
  },
};

addEventListener('message', ({ data: { id, method, args } }: MessageEvent<Request>) => {
  queue = queue.then(async () => {
    try {
      reply({ id, result: await Reflect.apply(methods[method], undefined, args) });
    } catch (error) {
      reply({ id, failure: { message: messageOf(error), cause: causeOf(error) } });
    }
  });
});
