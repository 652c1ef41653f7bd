// Replaces the command line's three entry points in lib/cli with bundles. Node loads one file much sooner than many.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/** The SDK's default validator brings in all of ajv, and serves only elicitation, which the server never asks for. */
const withoutAjv = {
  name: 'without-ajv',
  setup(bundler) {
    const contents = `export const { process } = globalThis; export class DefaultJsonSchemaValidator {}`;
    bundler.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, () => ({
      path: 'shims',
      namespace: 'sdk',
    }));
    bundler.onLoad({ filter: /^shims$/, namespace: 'sdk' }, () => ({ contents }));
  },
};

const common = { bundle: true, platform: 'node', format: 'esm', target: 'node20', outdir: 'lib/cli' };
await build({ ...common, entryPoints: ['src/cli/main.ts', 'src/cli/worker.ts'], external: ['./sdk.js', '#module'] });
const { metafile } = await build({
  ...common,
  entryPoints: ['src/cli/sdk.ts'],
  plugins: [withoutAjv],
  minify: true,
  metafile: true,
});

const packageOf = (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [];
const licenses = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no license file`);
  return `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(`${folder}/${file}`, 'utf8')}`;
});
writeFileSync('lib/cli/sdk.LICENSES.txt', licenses.join('\n\n'));
