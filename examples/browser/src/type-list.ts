import type { Brief } from 'sharpscope';
import { byId, html } from './dom';
import { counted, displayName, family, isSameType } from './format';
import { searcher } from './search';

const ROW_HEIGHT = 44;
const SPARE_ROWS = 6;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

/** Only the rows in sight are in the document. */
export class TypeList {
  readonly #list = byId('type-list');
  readonly #search = byId<HTMLInputElement>('search');
  readonly #kind = byId<HTMLSelectElement>('kind');
  readonly #rows = html('div', { class: 'rows' });
  readonly #onSelect: (type: Brief) => void;
  #find = searcher([]);
  #total = 0;
  #matches: Brief[] = [];
  #selected: Brief | undefined;
  #index = -1;

  constructor(onSelect: (type: Brief) => void) {
    this.#onSelect = onSelect;
    this.#list.append(this.#rows);
    this.#list.addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#list);
    for (const filter of [this.#search, this.#kind]) filter.addEventListener('input', () => this.#filter());
    for (const target of [this.#search, this.#list]) target.addEventListener('keydown', (event) => this.#onKey(event));
    addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      this.#search.select();
    });
  }

  load(types: readonly Brief[]): void {
    const kinds = [...new Set(types.map(({ kind }) => kind))].sort();
    this.#kind.replaceChildren(new Option('All kinds', ''), ...kinds.map((kind) => new Option(kind)));
    this.#search.value = '';
    this.#find = searcher(types);
    this.#total = types.length;
    this.#filter();
  }

  mark(type: Brief): void {
    this.#selected = type;
    this.#index = this.#matches.findIndex((match) => isSameType(match, type));
    const { scrollTop, clientHeight } = this.#list;
    const top = this.#index * ROW_HEIGHT;
    const nearest = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight));
    const isJump = Math.abs(nearest - scrollTop) > ROW_HEIGHT;
    if (top >= 0) this.#list.scrollTop = isJump ? top - clientHeight / 2 : nearest;
    this.#draw();
  }

  #filter(): void {
    const selected = this.#selected;
    this.#matches = this.#find(this.#search.value, this.#kind.value);
    this.#index = selected ? this.#matches.findIndex((match) => isSameType(match, selected)) : -1;
    const count = this.#matches.length;
    const some = count === this.#total ? '' : `${count.toLocaleString('en')} of `;
    byId('type-count').textContent = some + counted(this.#total, 'type');
    this.#rows.style.height = `${count * ROW_HEIGHT}px`;
    this.#list.scrollTop = 0;
    this.#draw();
  }

  #onKey(event: KeyboardEvent): void {
    const last = this.#matches.length - 1;
    const ends: Record<string, number> = event.target === this.#list ? { Home: 0, End: last } : { Enter: 0 };
    const step = STEPS[event.key];
    const index = step ? Math.max(0, Math.min(last, this.#index + step)) : ends[event.key];
    const type = index === undefined ? undefined : this.#matches[index];
    if (!type) return;
    event.preventDefault();
    this.#onSelect(type);
  }

  #draw(): void {
    const first = Math.max(0, Math.floor(this.#list.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.#list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const rows = this.#matches.slice(first, first + count).map((type, offset) => this.#row(type, first + offset));
    this.#rows.replaceChildren(
      ...(this.#matches.length > 0 ? rows : [html('p', { class: 'empty' }, 'No type matches.')]),
    );
    const active = this.#index < 0 ? '' : `type-${this.#index}`;
    for (const owner of [this.#search, this.#list]) owner.setAttribute('aria-activedescendant', active);
  }

  #row(type: Brief, index: number): HTMLElement {
    const row = html(
      'div',
      {
        id: `type-${index}`,
        role: 'option',
        title: type.signature,
        'aria-selected': String(index === this.#index),
        'aria-posinset': index + 1,
        'aria-setsize': this.#matches.length,
        'data-family': family(type),
      },
      html('span', { class: 'badge', role: 'img', 'aria-label': type.kind }, family(type).charAt(0).toUpperCase()),
      html('strong', {}, displayName(type)),
      html('small', {}, type.namespace || 'global namespace'),
    );
    Object.assign(row.style, { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
    row.addEventListener('click', () => this.#onSelect(type));
    return row;
  }
}
