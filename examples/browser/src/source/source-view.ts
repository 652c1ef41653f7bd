import { byId, html } from '../dom';
import { decode, normalizeLineEnds } from './decode';
import { type Token, tokenize } from './tokens';

export interface Place {
  path: string;
  startLine: number;
  endLine: number;
}

/** A position as the tools take it: 1-based, with the column in UTF-16 units. */
export interface Identifier {
  path: string;
  line: number;
  column: number;
  text: string;
}

/** Longer files are coloured only from a little above the marked range, so that they still open at once. */
const COLOURED_LINES = 3000;

export class SourceView {
  readonly #element = byId('source');
  #path = '';

  constructor(onIdentifier: (identifier: Identifier) => void) {
    this.#element.addEventListener('click', ({ target }) => {
      if (!(target instanceof HTMLElement) || !target.dataset.column || !getSelection()?.isCollapsed) return;
      const line = Number(target.closest<HTMLElement>('.line')?.dataset.line);
      onIdentifier({ path: this.#path, line, column: Number(target.dataset.column), text: target.textContent });
    });
  }

  show({ path, startLine, endLine }: Place, bytes: Uint8Array): void {
    const code = html('div', { class: 'code' });
    const firstColoured = Math.max(0, startLine - COLOURED_LINES / 3);
    for (const [index, tokens] of tokenize(normalizeLineEnds(decode(bytes))).entries()) {
      const line = index + 1;
      const isColoured = index >= firstColoured && index < firstColoured + COLOURED_LINES;
      const row = html('div', { class: 'line', 'data-line': line });
      row.classList.toggle('marked', line >= startLine && line <= endLine);
      if (isColoured) for (const token of tokens) row.append(render(token));
      else row.append(tokens.map(({ text }) => text).join(''));
      code.append(row);
    }
    this.#present(path, startLine === endLine ? `L${startLine}` : `L${startLine}-${endLine}`, code);
    const top = code.querySelector<HTMLElement>('.marked')?.offsetTop ?? 0;
    this.#element.scrollTo(0, top - this.#element.clientHeight / 4);
  }

  showMessage(message: string, path = ''): void {
    this.#present(path, '', html('p', { class: 'empty' }, message));
  }

  #present(path: string, range: string, content: HTMLElement): void {
    this.#path = path;
    Object.assign(byId('source-path'), { textContent: path, title: path });
    byId('source-range').textContent = range;
    this.#element.replaceChildren(content);
  }
}

function render({ kind, text, column }: Token): Node | string {
  if (kind === 'plain') return text;
  if (kind !== 'identifier') return html('span', { class: kind }, text);
  return html('span', { class: /^\p{Lu}/u.test(text) ? 'name' : 'local', 'data-column': column }, text);
}
