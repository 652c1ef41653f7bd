import type { FileProvider, FolderEntry } from 'sharpscope';

export function blobProvider(files: ReadonlyMap<string, Blob>): FileProvider {
  const folders = new Map<string, FolderEntry[]>();
  const add = (path: string, kind: FolderEntry['kind']): void => {
    const slash = path.lastIndexOf('/');
    const parent = path.slice(0, slash) || '/';
    if (!folders.has(parent)) {
      folders.set(parent, []);
      if (parent !== '/') add(parent, 'folder');
    }
    folders.get(parent)?.push({ name: path.slice(slash + 1), kind });
  };
  for (const path of files.keys()) add(path, 'file');
  return {
    list: (path) => folders.get(path),
    read: async (path) => {
      const file = files.get(path);
      return file && new Uint8Array(await file.arrayBuffer());
    },
  };
}
