import type { DoctorReport, ProblemKind } from 'sharpscope';
import { byId, html } from './dom';
import { counted, duration } from './format';

const LABELS: Record<ProblemKind, string> = {
  warning: 'Warning',
  projectSkipped: 'Project skipped',
  projectFailed: 'Project failed',
  fileSkipped: 'Not indexed',
};

/** The summary in the top bar, and the dialog behind its button. */
export function showReport({ projects, problems }: DoctorReport, milliseconds: number): void {
  const files = new Set(projects.flatMap((project) => project.files)).size;
  const counts = [counted(projects.length, 'project'), counted(files, 'file'), duration(milliseconds)];
  byId('summary').textContent = counts.join(' · ');

  const dialog = byId<HTMLDialogElement>('report');
  const button = byId('show-report');
  button.textContent = problems.length > 0 ? counted(problems.length, 'problem') : 'No problems';
  button.classList.toggle('warning', problems.length > 0);
  button.onclick = () => dialog.showModal();
  byId('close-report').onclick = () => dialog.close();

  const problemRows = problems.map(({ kind, path, reason }) => [LABELS[kind], path, reason]);
  const projectRows = projects.map(({ name, path, framework, files }) => [
    name,
    path,
    framework ?? '',
    `${files.length}`,
  ]);
  byId('report-body').replaceChildren(
    problems.length > 0 ? table(['Problem', 'Path', 'Reason'], problemRows) : '',
    table(['Project', 'Path', 'Framework', 'Files'], projectRows),
  );
}

function table(headings: string[], rows: string[][]): HTMLElement {
  const row = (tag: 'th' | 'td', cells: string[]) => html('tr', {}, ...cells.map((cell) => html(tag, {}, cell)));
  return html('table', {}, row('th', headings), ...rows.map((cells) => row('td', cells)));
}
