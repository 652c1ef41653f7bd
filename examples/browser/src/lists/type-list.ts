import type { Brief } from 'sharpscope';
import { byId, html } from '../dom';
import { counted, displayName, family, isSameType } from '../format';
import { searcher } from './search';
import { VirtualList } from './virtual-list';

type OnSelect = (type: Brief, isPreview: boolean) => void;

export class TypeList {
  readonly #element = byId('type-list');
  readonly #search = byId<HTMLInputElement>('search');
  readonly #kind = byId<HTMLSelectElement>('kind');
  readonly #list: VirtualList<Brief>;
  readonly #onSelect: OnSelect;
  #find = searcher([]);
  #total = 0;

  constructor(onSelect: OnSelect) {
    this.#onSelect = onSelect;
    const owners = [this.#search, this.#element];
    this.#list = new VirtualList<Brief>({
      element: this.#element,
      owners,
      rowHeight: 44,
      whenEmpty: 'No type matches.',
      row: (type, index) => this.#row(type, index),
      onClick: (type) => onSelect(type, false),
    });
    for (const filter of [this.#search, this.#kind]) {
      filter.addEventListener('input', () => {
        this.#element.scrollTop = 0;
        this.#filter();
      });
    }
    for (const owner of owners) owner.addEventListener('keydown', (event) => this.#onKey(event));
    addEventListener('keydown', (event) => {
      if (event.key !== '/' || takesText(event.composedPath()[0])) return;
      event.preventDefault();
      byId('types-tab').click();
      this.#search.focus();
      this.#search.select();
    });
  }

  load(types: readonly Brief[]): void {
    this.#search.value = '';
    this.#kind.value = '';
    this.update(types);
  }

  /** Keeps the search. */
  update(types: readonly Brief[]): void {
    const chosen = this.#kind.value;
    const kinds = [...new Set(types.map(({ kind }) => kind))].sort();
    const options = kinds.map((kind) => new Option(kind, kind, false, kind === chosen));
    this.#kind.replaceChildren(new Option('All kinds', ''), ...options);
    this.#find = searcher(types);
    this.#total = types.length;
    this.#filter();
  }

  mark(type: Brief | undefined, { clearsFilter }: { clearsFilter: boolean }): void {
    const position = () => (type ? this.#list.items.findIndex((match) => isSameType(match, type)) : -1);
    if (type && clearsFilter && position() < 0) {
      this.#search.value = '';
      this.#kind.value = '';
      this.#filter();
    }
    this.#list.activate(position());
  }

  /** No match is active, so that Down and Enter both start at the best. */
  #filter(): void {
    const matches = this.#find(this.#search.value, this.#kind.value);
    const some = matches.length === this.#total ? '' : `${matches.length.toLocaleString('en')} of `;
    byId('type-count').textContent = some + counted(this.#total, 'type');
    this.#search.ariaExpanded = String(matches.length > 0);
    this.#list.setItems(matches, -1);
  }

  #onKey(event: KeyboardEvent): void {
    const isMove = this.#list.move(event);
    const type = this.#list.active ?? this.#list.items[0];
    if (!type || (!isMove && event.key !== 'Enter')) return;
    event.preventDefault();
    this.#onSelect(type, isMove);
  }

  #row(type: Brief, index: number): HTMLElement {
    const attributes = {
      role: 'option',
      title: type.signature,
      'aria-posinset': index + 1,
      'aria-setsize': this.#list.items.length,
      'data-family': family(type),
    };
    return html(
      'div',
      attributes,
      html('span', { class: 'badge', role: 'img', 'aria-label': type.kind }, family(type).charAt(0).toUpperCase()),
      html('strong', {}, displayName(type)),
      html('small', {}, type.namespace || 'global namespace'),
    );
  }
}

function takesText(target: EventTarget | undefined): boolean {
  if (target instanceof HTMLInputElement) return true;
  return target instanceof HTMLElement && target.isContentEditable && target.ariaReadOnly !== 'true';
}
