import type { Tools } from 'sharpscope';
import { byId, html } from './dom';
import { counted } from './format';
import type { Place } from './source/source-view';

export type References = Tools['find_references']['result'];
type Use = References['uses']['entries'][number];

export class ReferencesView {
  readonly #onPlace: (place: Place) => void;

  constructor(onPlace: (place: Place) => void) {
    this.#onPlace = onPlace;
  }

  show({ symbols, proved, possible, notSearched, uses }: References): void {
    const rows: HTMLElement[] = symbols.map(({ signature, path, startLine }) =>
      html('p', { class: 'subject' }, startLine > 0 || !path ? signature : `${signature} (in ${path})`),
    );
    for (const [index, use] of uses.entries.entries()) {
      if (uses.entries[index - 1]?.path !== use.path) rows.push(html('h3', { title: use.path }, use.path));
      rows.push(this.#row(use));
    }
    const notes = [
      uses.total === 0 && 'Nothing uses it.',
      uses.total > uses.entries.length && `These are the first ${uses.entries.length} of ${uses.total}.`,
      notSearched.length > 0 && `Not searched: ${notSearched.join(', ')}.`,
    ];
    for (const note of notes) if (note) rows.push(html('p', { class: 'aside' }, note));
    this.#present(possible > 0 ? `${proved} proved, ${possible} possible` : counted(proved, 'use'), rows);
  }

  showMessage(message: string): void {
    this.#present('', [html('p', { class: 'empty' }, message)]);
  }

  #row({ path, line, proved, kind, within, text }: Use): HTMLElement {
    const title = `${proved ? '' : 'Possibly: '}${kind} in ${within}`;
    const number = html('span', {}, `${line}${proved ? '' : '?'}`);
    const row = html('button', { type: 'button', class: 'use', title }, number, html('code', {}, text));
    row.addEventListener('click', () => this.#onPlace({ path, startLine: line, endLine: line }));
    return row;
  }

  #present(note: string, rows: HTMLElement[]): void {
    byId('references-note').textContent = note;
    byId('references').replaceChildren(...rows);
    byId('references').scrollTo(0, 0);
  }
}
