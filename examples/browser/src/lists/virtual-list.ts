import { emptyMessage, html } from '../dom';

const SPARE_ROWS = 6;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

export interface ListOptions<Item> {
  element: HTMLElement;
  /** What has the focus while the arrow keys move through the list. */
  owners: HTMLElement[];
  rowHeight: number;
  whenEmpty: string;
  row(item: Item, index: number): HTMLElement;
  onClick(item: Item): void;
}

/** A list with one active item. Only the rows in sight are in the document. */
export class VirtualList<Item> {
  readonly #options: ListOptions<Item>;
  readonly #rows = html('div', { class: 'rows', role: 'presentation' });
  readonly #empty: HTMLElement;
  #items: readonly Item[] = [];
  #index = -1;
  #height = 0;

  constructor(options: ListOptions<Item>) {
    this.#options = options;
    const { element } = options;
    this.#empty = emptyMessage(options.whenEmpty);
    element.append(this.#rows);
    element.after(this.#empty);
    element.addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => {
      // A list on a hidden tab cannot scroll.
      if (this.#height === 0) this.activate(this.#index);
      else this.#draw();
      this.#height = element.clientHeight;
    }).observe(element);
  }

  get items(): readonly Item[] {
    return this.#items;
  }

  get active(): Item | undefined {
    return this.#items[this.#index];
  }

  setItems(items: readonly Item[], active: number): void {
    this.#items = items;
    this.#index = active;
    this.#rows.style.height = `${items.length * this.#options.rowHeight}px`;
    this.#empty.hidden = items.length > 0;
    this.#options.element.hidden = items.length === 0;
    this.#draw();
  }

  /** Scrolls to it, too. -1 stands for none. */
  activate(index: number): void {
    const { element, rowHeight } = this.#options;
    const { scrollTop, clientHeight } = element;
    this.#index = index;
    const top = index * rowHeight;
    const nearest = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    const isJump = Math.abs(nearest - scrollTop) > rowHeight;
    if (index >= 0) element.scrollTop = isJump ? top - clientHeight / 2 : nearest;
    this.#draw();
  }

  /** Returns whether it is a key that moves. In a text field, Home and End are the field's. */
  move(event: KeyboardEvent): boolean {
    const last = this.#items.length - 1;
    const ends: Record<string, number> = event.target === this.#options.element ? { Home: 0, End: last } : {};
    const step = STEPS[event.key];
    const index = step ? Math.max(0, Math.min(last, this.#index + step)) : ends[event.key];
    if (index === undefined) return false;
    event.preventDefault();
    this.activate(index);
    return true;
  }

  #draw(): void {
    const { element, owners, rowHeight } = this.#options;
    const first = Math.max(0, Math.floor(element.scrollTop / rowHeight) - SPARE_ROWS);
    const end = Math.min(this.#items.length, first + Math.ceil(element.clientHeight / rowHeight) + 2 * SPARE_ROWS);
    const indices = Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
    // A screen reader needs the active row also while it is out of sight.
    if (this.active && !indices.includes(this.#index)) indices.push(this.#index);
    this.#rows.replaceChildren(...indices.map((index) => this.#row(this.#items[index] as Item, index)));
    for (const owner of owners) {
      if (this.active) owner.setAttribute('aria-activedescendant', `${element.id}-${this.#index}`);
      else owner.removeAttribute('aria-activedescendant');
    }
  }

  #row(item: Item, index: number): HTMLElement {
    const { element, rowHeight, onClick } = this.#options;
    const row = this.#options.row(item, index);
    row.id = `${element.id}-${index}`;
    row.ariaSelected = String(index === this.#index);
    Object.assign(row.style, { top: `${index * rowHeight}px`, height: `${rowHeight}px` });
    row.addEventListener('click', () => onClick(item));
    return row;
  }
}
