import type { Folder } from './folder';

const texts = import.meta.glob<string>(
  ['../../../shop/**/*.{cs,csproj,props,slnx}', '!../../../shop/**/{bin,obj}/**'],
  { query: '?raw', import: 'default', eager: true },
);

export function sampleFolder(): Folder {
  const files = Object.entries(texts).map(([path, text]) => [path.slice('../../..'.length), new Blob([text])] as const);
  return { root: '/shop', files: new Map(files) };
}
