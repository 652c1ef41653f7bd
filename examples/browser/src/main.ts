import { Analysis } from './analysis/analysis';
import { byId } from './dom';
import { Explorer } from './explorer';
import { onDrop } from './folder/drop';
import { droppedFolder, type Folder, pickedFolder, resolvePath } from './folder/folder';
import { sampleFolder } from './folder/sample';
import { messageOf } from './format';
import { showProgress } from './progress';
import { showReport } from './report';

const explorer = new Explorer();
const picker = byId<HTMLInputElement>('picker');
const solutions = byId<HTMLSelectElement>('solution');
const failure = byId('failure');
let shown: { folder: Folder; analysis: Analysis; solution: string } | undefined;
let loading: Analysis | undefined;

/** What is shown stays open until its successor has loaded, so a wrong folder costs nothing. */
async function open(getFolder: () => Folder | Promise<Folder>, solution?: string): Promise<void> {
  loading?.close();
  const analysis = new Analysis(showProgress);
  loading = analysis;
  failure.hidden = true;
  document.body.dataset.state = 'loading';
  showProgress();
  try {
    const started = performance.now();
    const folder = await getFolder();
    const { report, ...loaded } = await analysis.ask('open', folder, solution);
    // A folder whose code was skipped stays open, since its report says why.
    const skippedCode = report.problems.some(({ kind }) => kind !== 'warning');
    if (report.projects.length + report.types === 0 && !skippedCode) {
      throw new Error(
        `${report.solution.slice(1)} has no project or source file. Open the folder that holds the solution.`,
      );
    }
    shown?.analysis.close();
    shown = { folder, analysis, solution: report.solution };
    const paths = [report.solution, ...report.otherSolutions.map((path) => resolvePath(loaded.base, path))];
    solutions.replaceChildren(...paths.map((path) => new Option(path.slice(1), path)));
    showReport(report, performance.now() - started);
    document.body.dataset.state = 'ready';
    explorer.load({ folder, analysis, ...loaded });
  } catch (error) {
    analysis.close();
    if (loading !== analysis) return;
    failure.textContent = messageOf(error);
    failure.hidden = false;
    solutions.value = shown?.solution ?? '';
    document.body.dataset.state = shown ? 'ready' : 'welcome';
  }
  loading = undefined;
}

for (const button of document.querySelectorAll<HTMLElement>('[data-open]')) {
  button.addEventListener('click', () => (button.dataset.open === 'sample' ? open(sampleFolder) : picker.click()));
}
picker.addEventListener('change', () => {
  const files = [...(picker.files ?? [])];
  // Otherwise picking the same folder again is no change.
  picker.value = '';
  void open(() => pickedFolder(files));
});
solutions.addEventListener('change', () => {
  const folder = shown?.folder;
  if (folder) void open(() => folder, solutions.value);
});
onDrop((entries) => open(() => droppedFolder(entries)));
