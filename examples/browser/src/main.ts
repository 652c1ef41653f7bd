import { showReport, showSolutions } from './bar';
import { ToolConsole } from './console/tool-console';
import { byId } from './dom';
import { Explorer } from './explorer';
import { onDrop } from './folder/drop';
import { droppedFolder, type Folder, pickedFolder } from './folder/folder';
import { OpenFolder } from './folder/open-folder';
import { sampleFolder } from './folder/sample';
import { causeOf, sentence } from './format';
import { Latest } from './latest';
import { askToOpenAgain, clearNotice, showNotice, showObstacle } from './notice';
import { showProgress } from './progress';

const picker = byId<HTMLInputElement>('picker');
const solutions = byId<HTMLSelectElement>('solution');
const toolConsole = new ToolConsole(runTool);
const explorer = new Explorer({ onType: (type, types) => toolConsole.suggest(type, types), onEdit: surveyEdits });
const edits = new Latest(showNotice);
let shown: OpenFolder | undefined;
let loading: OpenFolder | undefined;
let solution: string | undefined;

/** What is shown stays open until its successor has loaded, so a wrong folder costs nothing. */
async function open(getFolder: () => Folder | Promise<Folder>): Promise<void> {
  const started = performance.now();
  const folder = new OpenFolder({ onProgress: showProgress, onChangedOnDisk: askToOpenAgain });
  loading?.analysis.close();
  loading = folder;
  clearNotice();
  document.body.dataset.state = 'loading';
  showProgress();
  try {
    const tools = await folder.open(await getFolder());
    const survey = await folder.analysis.ask('survey');
    const { report, obstacle } = survey;
    if (!report) throw new Error(obstacle);
    // A folder whose code was skipped stays open, since its report says why.
    const skippedCode = report.problems.some(({ kind }) => kind !== 'warning');
    if (report.projects.length + report.types === 0 && !skippedCode) {
      throw new Error(
        `“${report.solution.slice(1)}” has no project or source file. Open the folder that holds the solution.`,
      );
    }
    edits.cancel();
    shown?.analysis.close();
    shown = folder;
    solution = report.solution;
    showSolutions(folder, solution);
    showReport(report, performance.now() - started);
    document.body.dataset.state = 'ready';
    toolConsole.load(tools, folder.root);
    explorer.load(folder, survey);
    if (survey.types.length > 0) void toolConsole.run();
  } catch (error) {
    folder.analysis.close();
    if (loading !== folder) return;
    showNotice(sentence(causeOf(error)));
    document.body.dataset.state = shown ? 'ready' : 'welcome';
  }
  loading = undefined;
}

function surveyEdits(folder: OpenFolder): void {
  edits.ask(
    () => folder.analysis.ask('survey'),
    (survey) => {
      // An edit may break the solution's own file, and the next may mend it.
      showObstacle(survey.obstacle && sentence(survey.obstacle));
      showReport(survey.report);
      explorer.update(survey);
    },
  );
}

/** A tool that is not read-only may have changed what is loaded, so the panels follow. */
async function runTool(tool: string, args: unknown, { isTyped = false, isReadOnly = false } = {}): Promise<string[]> {
  const folder = shown;
  if (!folder) return [];
  if (isReadOnly) return folder.analysis.ask('run', tool, args, isTyped);

  const started = performance.now();
  if (tool === 'reload_solution') {
    if (await folder.readAgain()) clearNotice();
    else askToOpenAgain();
  }
  try {
    return await folder.analysis.ask('run', tool, args, isTyped);
  } finally {
    const survey = await folder.analysis.ask('survey');
    const isSame = survey.report?.solution === solution;
    solution = survey.report?.solution;
    showSolutions(folder, solution);
    showReport(survey.report, isSame ? undefined : performance.now() - started);
    if (isSame) explorer.reload(survey);
    else explorer.load(folder, survey);
  }
}

for (const button of document.querySelectorAll<HTMLElement>('[data-sample]')) {
  button.addEventListener('click', () => open(() => sampleFolder(button.dataset.sample ?? '')));
}
for (const button of document.querySelectorAll('[data-pick]')) button.addEventListener('click', () => picker.click());
picker.addEventListener('change', () => {
  const files = [...(picker.files ?? [])];
  // Otherwise picking the same folder again is no change.
  picker.value = '';
  void open(() => pickedFolder(files));
});
solutions.addEventListener('change', () => {
  clearNotice();
  byId('summary').textContent = 'Opening…';
  runTool('switch_solution', { path: solutions.value }).catch((error) => showNotice(sentence(causeOf(error))));
});
onDrop((entries) => open(() => droppedFolder(entries)));
