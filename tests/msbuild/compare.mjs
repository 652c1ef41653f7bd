// @ts-check
// Compares our evaluation of a solution, a project or a folder with MSBuild's: each project's sources, symbols, usings
// and options, under each of its frameworks. MSBuild runs the repository's build logic, so use it on code you trust.
//
//     DOTNET_ROOT=... node tests/msbuild/compare.mjs WORKSPACE...
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe } from './msbuild.mjs';

/**
 * @typedef {import('./msbuild.mjs').Description} Description
 * @typedef {Record<string, string | boolean | string[]>} Facts
 * @typedef {Record<string, string | undefined>} Environment
 * @typedef {object} Comparison
 * @property {number} projects Those that MSBuild evaluated.
 * @property {number} compilations One for each of their frameworks.
 * @property {number} sources In all compilations.
 * @property {string[]} differences
 * @property {string[]} notEvaluated The projects that MSBuild could not evaluate.
 * @property {string[]} errors What it said.
 */

/** @type {(entries: string[]) => string[]} */
const sorted = (entries) => [...new Set(entries.filter((entry) => entry !== ''))].sort();
/** @type {(list: string) => string[]} */
const words = (list) => sorted(list.split(/[;,\s]/));
/** @type {(value: string) => boolean} */
const isOn = (value) => /^(true|on|yes)$/i.test(value);

/** @type {(item: string) => string} */
function directive(item) {
  const [name, isStatic, alias] = item.split('^');
  if (alias) return `${alias} = ${name}`;
  return isOn(isStatic ?? '') ? `static ${name}` : name;
}

/** @type {(theirs: Description) => Facts} */
function factsOfMsbuild(theirs) {
  const symbols = words(theirs.DefineConstants).filter((symbol) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(symbol));
  // The SDK may list its own analyzers' rules there, which mean nothing to the compiler.
  const rules = words(theirs.CodeAnalysisRuleIds);
  return {
    // Of a source that does not exist, `doctor` gives a warning instead.
    files: sorted(theirs.Compile.split('|')).filter((file) => existsSync(file)),
    // The F# compiler defines this one itself.
    defines: sorted(theirs.Project.endsWith('.fsproj') ? [...symbols, 'COMPILED'] : symbols),
    usings: sorted(theirs.Using.split('|').map(directive)),
    assemblyName: theirs.AssemblyName,
    rootNamespace: theirs.RootNamespace,
    outputType: theirs.OutputType.toLowerCase(),
    startupObject: theirs.StartupObject,
    langVersion: theirs.LangVersion.toLowerCase(),
    nullable: theirs.Nullable.toLowerCase(),
    allowUnsafeBlocks: isOn(theirs.AllowUnsafeBlocks),
    checkForOverflowUnderflow: isOn(theirs.CheckForOverflowUnderflow),
    optimize: isOn(theirs.Optimize),
    generateDocumentationFile: theirs.DocumentationFile !== '',
    warningLevel: theirs.WarningLevel,
    treatWarningsAsErrors: isOn(theirs.TreatWarningsAsErrors),
    noWarn: words(theirs.NoWarn),
    warningsAsErrors: words(theirs.WarningsAsErrors),
    warningsNotAsErrors: words(theirs.WarningsNotAsErrors).filter((id) => !rules.includes(id)),
  };
}

/** @type {(project: any, folder: string, theirs: Description) => Facts} */
function factsOfDoctor(project, folder, theirs) {
  const rules = words(theirs.CodeAnalysisRuleIds);
  /** @type {string[]} */
  const tolerated = project.options.warningsNotAsErrors;
  return {
    ...project.options,
    warningsNotAsErrors: tolerated.filter((id) => !rules.includes(id)),
    files: sorted(
      [...project.files, ...project.buildOutput].map((/** @type {string} */ file) => resolve(folder, file)),
    ),
    defines: sorted(project.defines),
    usings: sorted(project.usings),
  };
}

/** @type {(ours: Facts, theirs: Facts) => string[]} */
function differences(ours, theirs) {
  const found = [];
  for (const [name, expected] of Object.entries(theirs)) {
    const actual = ours[name];
    if (Array.isArray(expected) && Array.isArray(actual)) {
      const lacking = expected.filter((entry) => !actual.includes(entry));
      const extra = actual.filter((entry) => !expected.includes(entry));
      if (lacking.length > 0) found.push(`${name} lacks ${lacking.join(', ')}`);
      if (extra.length > 0) found.push(`${name} also has ${extra.join(', ')}`);
    } else if (actual !== expected) {
      found.push(`${name} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`);
    }
  }
  return found;
}

/**
 * A filter builds with the properties of the solution behind it.
 * @type {(opened: string) => string | undefined}
 */
function solutionOf(opened) {
  if (!opened.endsWith('.slnf')) return /\.slnx?$/.test(opened) ? opened : undefined;
  const filter = JSON.parse(readFileSync(opened, 'utf8').trimStart());
  return resolve(dirname(opened), filter.solution.path.replaceAll('\\', '/'));
}

/** @type {(workspace: string, binary: string, env: Environment) => Comparison} */
export function compare(workspace, binary, env) {
  /** @type {(flags: string[]) => any} */
  const doctor = (flags) => {
    const line = ['doctor', '--json', '--workspace', workspace, ...flags];
    return JSON.parse(execFileSync(binary, line, { env, encoding: 'utf8', maxBuffer: 1 << 28 }));
  };
  const main = doctor([]);
  const folder = statSync(main.solution).isDirectory() ? main.solution : dirname(main.solution);
  const failed = main.problems.filter((/** @type {any} */ problem) => problem.kind === 'projectFailed');
  const paths = [...main.projects, ...failed].map(({ path }) => resolve(folder, path));
  const projects = sorted(paths.filter((path) => /\.[cf]sproj$/.test(path)));
  const { descriptions, errors } = describe(projects, { solution: solutionOf(main.solution), env });

  /** @type {Map<string, any>} */
  const byFramework = new Map();
  /** @type {(theirs: Description) => any} */
  const ourCompilation = ({ Project: path, TargetFramework: framework }) => {
    /** @type {(project: any) => boolean} */
    const isIt = (project) => resolve(folder, project.path) === path && (!framework || project.framework === framework);
    if (main.projects.some(isIt) || !framework) return main.projects.find(isIt);
    if (!byFramework.has(framework)) byFramework.set(framework, doctor(['--framework', framework]));
    return byFramework.get(framework).projects.find(isIt);
  };
  const found = [];
  let sources = 0;
  for (const theirs of descriptions) {
    const expected = factsOfMsbuild(theirs);
    const ours = ourCompilation(theirs);
    const lines = ours ? differences(factsOfDoctor(ours, folder, theirs), expected) : ['it is not loaded'];
    found.push(...lines.map((line) => `${relative(folder, theirs.Project)} (${theirs.TargetFramework}): ${line}`));
    sources += /** @type {string[]} */ (expected.files).length;
  }
  const evaluated = new Set(descriptions.map((theirs) => theirs.Project));
  for (const project of main.projects.filter((/** @type {any} */ it) => evaluated.has(resolve(folder, it.path)))) {
    const own = descriptions.filter((theirs) => theirs.Project === resolve(folder, project.path));
    if (project.frameworks.length > own.length) found.push(`${project.path}: MSBuild describes fewer frameworks`);
  }
  return {
    projects: evaluated.size,
    compilations: descriptions.length,
    sources,
    differences: found.sort(),
    notEvaluated: projects.filter((path) => !evaluated.has(path)).map((path) => relative(folder, path)),
    errors,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const workspaces = process.argv.slice(2);
  if (workspaces.length === 0 || !process.env.DOTNET_ROOT) {
    console.error('usage: DOTNET_ROOT=FOLDER [SHARPSCOPE_BINARY=FILE] node tests/msbuild/compare.mjs WORKSPACE...');
    process.exit(2);
  }
  const built = fileURLToPath(new URL('../../target/debug/sharpscope', import.meta.url));
  for (const workspace of workspaces) {
    const result = compare(resolve(workspace), process.env.SHARPSCOPE_BINARY ?? built, process.env);
    const counts = `${result.projects} projects, ${result.compilations} compilations, ${result.sources} sources`;
    const rest = `${result.differences.length} differences, ${result.notEvaluated.length} projects not evaluated`;
    console.log(`${workspace}: ${counts}, ${rest}`);
    for (const line of [...result.differences, ...result.errors.slice(0, 3)]) console.log(`  ${line}`);
    if (result.differences.length > 0 || result.projects === 0) process.exitCode = 1;
  }
}
