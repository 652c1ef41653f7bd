import type { DoctorReport, ProblemKind } from 'sharpscope';
import { byId, html } from './dom';
import type { OpenFolder } from './folder/open-folder';
import { counted, duration } from './format';

const LABELS: Record<ProblemKind, string> = {
  warning: 'Warning',
  projectSkipped: 'Project skipped',
  projectFailed: 'Project failed',
  fileSkipped: 'Not indexed',
};

const dialog = byId<HTMLDialogElement>('report');
let lastReport: DoctorReport | undefined;
let loadTime = '';

byId('show-report').addEventListener('click', openDialog);
byId('close-report').addEventListener('click', () => dialog.close());

/** `active` is absolute, and may be a project or a folder too. */
export function showSolutions({ root, paths }: OpenFolder, active: string | undefined): void {
  const solutions = new Set(paths.filter((path) => /\.sln[xf]?$/i.test(path)).map((path) => `${root}/${path}`));
  if (active) solutions.add(active);
  const option = (path: string) => new Option(path.slice(root.length + 1) || root.slice(1), path);
  const select = byId<HTMLSelectElement>('solution');
  select.replaceChildren(...[...solutions].sort().map(option));
  if (!active) select.prepend(html('option', { value: '', disabled: '' }, 'No solution'));
  select.value = active ?? '';
}

/** Without `milliseconds`, the time of the last load stays. */
export function showReport(report: DoctorReport | undefined, milliseconds?: number): void {
  lastReport = report;
  if (milliseconds !== undefined) loadTime = duration(milliseconds);
  byId('summary').textContent = report ? summaryOf(report) : '';
  const problems = report?.problems.length ?? 0;
  const button = byId('show-report');
  button.hidden = !report;
  button.textContent = problems > 0 ? counted(problems, 'load problem') : 'All loaded';
  button.classList.toggle('warning', problems > 0);
}

function summaryOf({ projects }: DoctorReport): string {
  const files = new Set(projects.flatMap((project) => [...project.files, ...project.markup])).size;
  return [counted(projects.length, 'project'), counted(files, 'file'), loadTime].join(' · ');
}

function openDialog(): void {
  if (!lastReport) return;
  const { projects, problems, restore } = lastReport;
  const problemRows = problems.map(({ kind, path, reason }) => [LABELS[kind], path, reason]);
  const projectRows = projects.map(({ name, path, framework, files, markup }) => [
    name,
    path,
    framework ?? '',
    `${files.length + markup.length}`,
  ]);
  const packages = 'The page cannot read NuGet packages, so a use that passes through one is only “possible”.';
  byId('report-body').replaceChildren(
    html('p', {}, summaryOf(lastReport)),
    restore ? html('p', {}, packages) : '',
    problems.length > 0 ? table(['Problem', 'Path', 'Reason'], problemRows) : '',
    projects.length > 0 ? table(['Project', 'Path', 'Framework', 'Files'], projectRows) : '',
  );
  dialog.showModal();
}

/** A narrow window shows each row as a card, with `data-heading` before each cell. */
function table(headings: string[], rows: string[][]): HTMLElement {
  const cell = (text: string, column: number) => html('td', { 'data-heading': headings[column] ?? '' }, text);
  return html(
    'table',
    {},
    html('thead', {}, html('tr', {}, ...headings.map((heading) => html('th', {}, heading)))),
    html('tbody', {}, ...rows.map((cells) => html('tr', {}, ...cells.map(cell)))),
  );
}
