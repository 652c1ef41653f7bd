import type { Folder } from './folder';

const texts = import.meta.glob<string>(
  ['../../../{shop,weather}/**/*.{cs,fs,razor,xaml,csproj,fsproj,props,slnx}', '!../../../**/{bin,obj}/**'],
  { query: '?raw', import: 'default', eager: true },
);

/** One folder holds both samples, so that there is a solution to switch to. */
export function sampleFolder(solution: string): Folder {
  const root = '/samples';
  const files = new Map<string, Blob>();
  for (const [path, text] of Object.entries(texts)) files.set(path.replace('../../..', root), new Blob([text]));
  return { root, files, solution: `${root}/${solution}`, readAgain: async () => sampleFolder(solution) };
}
