import type { Brief, Tools } from 'sharpscope';
import type { Analysis } from './analysis/analysis';
import { button, byId, emptyMessage, html } from './dom';
import { counted, noteText } from './format';
import { Latest } from './latest';
import { lineOf, type Place } from './place';
import type { Subject } from './subject';

type References = Tools['find_references']['result'];
type Callers = Tools['get_call_graph']['result'];

interface Row {
  path: string;
  line: number;
  column?: number;
  proved: boolean;
  text: string;
  title: string;
}

export interface ReferencesListener {
  onUse(place: Place): void;
  onDeclaration(symbol: Brief): void;
}

const USES_SHOWN = 500;
/** Their members are used without naming them: as extension methods, or through `using static` and `open`. */
const CONTAINERS = ['static class', 'module'];

export class ReferencesView {
  readonly #listener: ReferencesListener;
  readonly #search = new Latest((cause) =>
    this.#showMessage(cause.startsWith('No symbol matches') ? 'This declaration has changed. Choose it again.' : cause),
  );
  #analysis: Analysis | undefined;

  constructor(listener: ReferencesListener) {
    this.#listener = listener;
  }

  load(analysis: Analysis): void {
    this.#analysis = analysis;
    this.show(undefined);
  }

  show(subject: Subject | undefined): void {
    const analysis = this.#analysis;
    if (!subject || !analysis) {
      this.#search.cancel();
      this.#showMessage('Choose a type, or follow a name in the source.');
      return;
    }
    byId('references-note').textContent = 'Searching…';
    byId('references').ariaBusy = 'true';
    this.#search.ask(
      () => search(subject, analysis),
      ({ references, callers }) => this.#draw(references, callers),
    );
  }

  #draw({ symbols, proved, possible, notSearched, uses }: References, callers: Callers | undefined): void {
    const rows = uses.entries.map((use) => ({ ...use, title: `${use.kind} in ${use.within}` }));
    const calls = callers ? callRows(callers) : [];
    const elements = [...symbols.map((symbol) => this.#subject(symbol)), ...this.#byFile(rows)];
    const note = (text: string) => elements.push(html('p', { class: 'note' }, text));
    if (uses.total > rows.length) note(`These are the first ${rows.length} of ${uses.total}.`);
    if (uses.total === 0) note(calls.length > 0 ? 'No code names it.' : 'No use was found in this solution.');
    if (calls.length > 0) elements.push(html('h3', { class: 'group' }, 'Calls of its members'), ...this.#byFile(calls));
    if (callers && callers.total > callers.entries.length) note('These are only the first calls.');
    if (notSearched.length > 0) note(`Not searched: ${notSearched.join(', ')}.`);
    for (const text of uses.notes) note(noteText(text));

    const counts = [possible > 0 ? `${proved} proved, ${possible} possible` : counted(proved, 'use')];
    if (calls.length > 0) counts.push(counted(calls.length, 'call'));
    this.#present(counts.join(', '), elements);
  }

  #subject(symbol: Brief): HTMLElement {
    const { signature, path, startLine } = symbol;
    if (startLine === 0) return html('p', { class: 'subject' }, path ? `${signature} (in ${path})` : signature);
    return button({ class: 'subject', title: path }, () => this.#listener.onDeclaration(symbol), signature);
  }

  #byFile(rows: Row[]): HTMLElement[] {
    const elements: HTMLElement[] = [];
    for (const [index, { path, line, column, proved, text, title }] of rows.entries()) {
      if (rows[index - 1]?.path !== path) elements.push(html('h3', { title: path }, path));
      const attributes = { class: 'use', title: proved ? title : `Possibly: ${title}` };
      const number = html('span', {}, `${line}${proved ? '' : '?'}`);
      const open = () => this.#listener.onUse(lineOf(path, line, column));
      elements.push(button(attributes, open, number, html('code', {}, text)));
    }
    return elements;
  }

  #showMessage(message: string): void {
    this.#present('', [emptyMessage(message)]);
  }

  #present(note: string, elements: HTMLElement[]): void {
    const panel = byId('references');
    byId('references-note').textContent = note;
    panel.ariaBusy = 'false';
    panel.replaceChildren(...elements);
    panel.scrollTo(0, 0);
  }
}

async function search({ selector }: Subject, analysis: Analysis) {
  const references = await analysis.query('find_references', { symbol: selector, limit: USES_SHOWN });
  if (!references.symbols.some(({ kind }) => CONTAINERS.includes(kind))) return { references };
  // A class of constants, or an empty one, has nothing that could be called.
  const callers = await analysis
    .query('get_call_graph', { symbol: selector, depth: 1, limit: USES_SHOWN })
    .catch(() => undefined);
  return { references, callers };
}

/** In the tree, each member is followed by its callers. */
function callRows({ entries }: Callers): Row[] {
  const rows: Row[] = [];
  let member = '';
  for (const { depth, name, path, lines, proved, signature } of entries) {
    if (depth === 0) member = name;
    const text = `${name || signature} → ${member}`;
    for (const line of lines) rows.push({ path, line, proved, text, title: signature });
  }
  return rows.sort((a, b) => a.path.localeCompare(b.path, 'en') || a.line - b.line);
}
