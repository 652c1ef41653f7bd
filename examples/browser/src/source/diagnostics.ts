import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import type { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { Tools } from 'sharpscope';
import type { Analysis } from '../analysis/analysis';
import { button, byId, html } from '../dom';
import { counted, noteText, sentence } from '../format';
import { Latest } from '../latest';
import { offsetOf } from './positions';

type Report = Tools['check']['result'];
type Finding = Report['findings']['entries'][number];

const MOST_SHOWN = 200;
const CHECKED = /\.(cs|fsi?|vb|razor|cshtml)$/i;

/** What `check` says of the file in the editor: underlined there, and listed below it for the keyboard. */
export class Diagnostics {
  readonly #view: EditorView;
  readonly #check = new Latest((cause) =>
    this.#present(cause.includes(' file to check there') ? 'No project of this solution compiles this file.' : cause),
  );

  constructor(view: EditorView) {
    this.#view = view;
  }

  check(path: string, analysis: Analysis): void {
    if (!CHECKED.test(path)) return;
    const { doc } = this.#view.state;
    byId('verdict').textContent = 'Checking…';
    this.#check.ask(
      () => analysis.query('check', { path, limit: MOST_SHOWN }),
      // Positions hold only for the text that was checked. The edit since then brings a check of its own.
      (report) => this.#view.state.doc === doc && this.#show(report),
    );
  }

  clear(): void {
    this.#check.cancel();
    this.#present('');
  }

  /** The underlines move with an edit, but the positions in the list do not. */
  markOutdated(): void {
    for (const control of byId('diagnostics').querySelectorAll('button')) control.disabled = true;
  }

  #show(report: Report): void {
    const { state } = this.#view;
    const { entries } = report.findings;
    this.#present(
      verdictOf(report),
      entries.map((finding) => this.#row(finding)),
      entries.map((finding) => diagnosticOf(state, finding)),
    );
  }

  #row(finding: Finding): HTMLElement {
    const { line, severity, id, message, fix, edit } = finding;
    const view = this.#view;
    const goThere = (): void => {
      const anchor = offsetOf(view.state.doc, finding);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
      view.focus();
    };
    const label = [html('b', {}, `${severity} ${id}`), ` line ${line}: ${message}`];
    const row = html('li', { 'data-severity': severity }, button({ class: 'finding' }, goThere, ...label));
    if (edit) {
      const apply = (): void => {
        const from = offsetOf(view.state.doc, edit);
        const to = offsetOf(view.state.doc, { line: edit.endLine, column: edit.endColumn });
        view.dispatch({ changes: { from, to, insert: edit.text } });
        view.focus();
      };
      row.append(button({ class: 'fix' }, apply, fix ? `Fix: ${fix}` : 'Fix'));
    } else if (fix) {
      row.append(html('span', { class: 'note' }, sentence(fix)));
    }
    return row;
  }

  #present(verdict: string, rows: HTMLElement[] = [], underlines: Diagnostic[] = []): void {
    byId('verdict').textContent = verdict;
    byId('diagnostics').replaceChildren(...rows);
    this.#view.dispatch(setDiagnostics(this.#view.state, underlines));
  }
}

function diagnosticOf(state: EditorState, finding: Finding): Diagnostic {
  const from = offsetOf(state.doc, finding);
  const { severity, id, message } = finding;
  return { from, to: state.wordAt(from)?.to ?? from, severity, source: id, message };
}

function verdictOf({ verdict, findings: { entries, total, notes } }: Report): string {
  const errors = entries.filter(({ severity }) => severity === 'error').length;
  const warnings = entries.length - errors;
  const counts = [errors > 0 ? counted(errors, 'error') : verdict === 'clean' ? 'No errors' : 'No error found'];
  if (warnings > 0) counts.push(counted(warnings, 'warning'));
  if (total > entries.length) counts.push(`${total - entries.length} more not shown`);
  const reasons = notes.length > 0 ? notes.map(noteText) : ['Not all of this file can be judged without a compiler.'];
  return [`${counts.join(', ')}.`, ...(verdict === 'unknown' ? reasons : [])].join(' ');
}
