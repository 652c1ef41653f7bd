// @ts-check
// Asks the real MSBuild what it makes of many projects, in one process.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';

const TARGETS = fileURLToPath(new URL('describe.targets', import.meta.url));

/**
 * One project under one framework: each property or item list of `describe.targets`, by its name.
 * @typedef {Record<string, string>} Description
 */

/** @type {(text: string) => string} */
const escaped = (text) => text.replace(/[%*?@$();'"&<>]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/**
 * The global properties with which a solution builds its projects.
 * @type {(solution: string) => Record<string, string>}
 */
function propertiesOf(solution) {
  const { dir, ext, base, name } = parse(solution);
  return {
    Configuration: 'Debug',
    SolutionDir: `${dir}/`,
    SolutionExt: ext,
    SolutionFileName: base,
    SolutionName: name,
    SolutionPath: solution,
  };
}

/**
 * A project that MSBuild cannot evaluate has no description, and `errors` says why.
 * @param {string[]} projects
 * @param {{ solution?: string, env: Record<string, string | undefined> }} settings
 * @returns {{ descriptions: Description[], errors: string[] }}
 */
export function describe(projects, { solution, env }) {
  const scratch = mkdtempSync(join(tmpdir(), 'sharpscope-msbuild-'));
  try {
    const output = join(scratch, 'output');
    mkdirSync(output);
    // These two hooks are the ones that repositories do not use themselves.
    cpSync(TARGETS, join(scratch, 'Current/Microsoft.Common.targets/ImportAfter/describe.targets'));
    const properties = {
      MSBuildUserExtensionsPath: scratch,
      CustomAfterMicrosoftCommonCrossTargetingTargets: TARGETS,
      DescriptionFolder: output,
      DesignTimeBuild: 'true',
      ...(solution ? propertiesOf(solution) : {}),
    };
    const assignments = Object.entries(properties).map(([name, value]) => `${name}=${escaped(value)}`);
    const task = `Targets="Describe" Properties="${assignments.join(';')}" ContinueOnError="true"`;
    const calls = projects.map((project) => `<MSBuild Projects="${escaped(project)}" ${task} />`);
    writeFileSync(join(scratch, 'all.proj'), `<Project><Target Name="All">${calls.join('\n')}</Target></Project>`);

    // Started outside the repository, so that its global.json does not choose the SDK.
    const words = ['msbuild', 'all.proj', '-nologo', '-nodeReuse:false', '-verbosity:quiet'];
    const quiet = { DOTNET_CLI_TELEMETRY_OPTOUT: '1', DOTNET_NOLOGO: '1', DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
    const { error, stdout } = spawnSync(join(env.DOTNET_ROOT ?? '', 'dotnet'), words, {
      cwd: scratch,
      env: { ...env, ...quiet },
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    if (error) throw error;
    const descriptions = readdirSync(output).map((name) => read(readFileSync(join(output, name), 'utf8')));
    return { descriptions, errors: [...new Set(stdout.split('\n').filter((line) => /\berror\b/.test(line)))] };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** @type {(text: string) => Description} */
function read(text) {
  const entries = text.split('¶').slice(1);
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s).map((part) => part.trim())));
}
