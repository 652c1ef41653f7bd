import { join } from 'node:path';
import { run } from '../../e2e/support/binary.mjs';
import { open } from '../../e2e/support/client.mjs';
import { install, nativeBinary } from './dist.mjs';

function host(name, program, prefix, env) {
  return {
    name,
    run: (args, variables) => run([...prefix, ...args], { program, env: { ...env, ...variables } }),
    discover: (scope, settings) =>
      open(scope, undefined, { ...settings, program, env: { ...env, ...settings.env }, flags: prefix }),
    open: (scope, workspace, flags = []) =>
      open(scope, undefined, { program, env, flags: [...prefix, '--workspace', workspace, ...flags] }),
  };
}

export const native = host('native', nativeBinary, []);
export const sandbox = host('sandbox', nativeBinary, ['--sandbox']);

export function installNodeHost() {
  const script = join(install(), 'node_modules/.bin/sharpscope');
  return host('Node', process.execPath, [script], { SHARPSCOPE_HOST: 'wasm' });
}

/** Without `dist`, there is only a binary. */
export const allHosts = () => (process.env.SHARPSCOPE_ONLY_NATIVE ? [native] : [native, installNodeHost(), sandbox]);
