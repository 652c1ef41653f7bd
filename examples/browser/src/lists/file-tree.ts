import { byId, html } from '../dom';
import type { OpenFolder } from '../folder/open-folder';
import { fileName } from '../format';
import { VirtualList } from './virtual-list';

interface Entry {
  path: string;
  isFolder: boolean;
  /** From 1. */
  level: number;
  /** Among its siblings, from 1. */
  position: number;
  siblings: number;
}

const INDENT = 14;
const collator = new Intl.Collator('en', { numeric: true });

/** Every file of the opened folder, with the keys of the ARIA tree pattern. */
export class FileTree {
  readonly #list: VirtualList<Entry>;
  readonly #onOpen: (path: string) => void;
  /** The paths in each folder. That of the opened one is empty. */
  readonly #children = new Map<string, string[]>();
  readonly #expanded = new Set<string>();
  #folder: OpenFolder | undefined;

  constructor(onOpen: (path: string) => void) {
    const element = byId('file-tree');
    this.#onOpen = onOpen;
    this.#list = new VirtualList<Entry>({
      element,
      owners: [element],
      rowHeight: 26,
      whenEmpty: 'The folder has no files.',
      row: (entry) => this.#row(entry),
      onClick: (entry) => this.#choose(entry),
    });
    element.addEventListener('keydown', (event) => this.#onKey(event));
  }

  load(folder: OpenFolder): void {
    this.#folder = folder;
    this.#expanded.clear();
    this.update();
  }

  update(): void {
    this.#children.clear();
    for (const path of this.#folder?.paths ?? []) this.#add(path);
    this.#draw(this.#list.active?.path);
  }

  mark(path: string): void {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) this.#expanded.add(folder);
    this.#draw(path);
  }

  #add(path: string): void {
    const parent = parentOf(path);
    if (!this.#children.has(parent)) {
      this.#children.set(parent, []);
      if (parent) this.#add(parent);
    }
    this.#children.get(parent)?.push(path);
  }

  #draw(active: string | undefined): void {
    const entries: Entry[] = [];
    const isFolder = (path: string) => this.#children.has(path);
    const visit = (folder: string, level: number): void => {
      const paths = this.#children.get(folder) ?? [];
      paths.sort((a, b) => Number(isFolder(b)) - Number(isFolder(a)) || collator.compare(a, b));
      for (const [index, path] of paths.entries()) {
        entries.push({ path, isFolder: isFolder(path), level, position: index + 1, siblings: paths.length });
        if (this.#expanded.has(path)) visit(path, level + 1);
      }
    };
    visit('', 1);
    this.#list.setItems(entries, -1);
    this.#list.activate(entries.findIndex(({ path }) => path === active));
  }

  #choose({ path, isFolder }: Entry): void {
    if (!isFolder) {
      this.#onOpen(path);
      return;
    }
    if (!this.#expanded.delete(path)) this.#expanded.add(path);
    this.#draw(path);
  }

  #onKey(event: KeyboardEvent): void {
    const entry = this.#list.active;
    if (event.altKey || this.#list.move(event) || !entry) return;
    const isExpanded = this.#expanded.has(entry.path);
    switch (event.key) {
      case 'Enter':
      case ' ':
        this.#choose(entry);
        break;
      case 'ArrowRight':
        if (isExpanded) this.#draw(this.#children.get(entry.path)?.[0]);
        else if (entry.isFolder) this.#choose(entry);
        break;
      case 'ArrowLeft':
        if (isExpanded) this.#choose(entry);
        else this.#draw(parentOf(entry.path) || entry.path);
        break;
      default:
        return;
    }
    event.preventDefault();
  }

  #row({ path, isFolder, level, position, siblings }: Entry): HTMLElement {
    const place = { 'aria-level': level, 'aria-posinset': position, 'aria-setsize': siblings };
    const row = html('div', { role: 'treeitem', title: path, ...place }, html('span', {}, fileName(path)));
    if (isFolder) row.ariaExpanded = String(this.#expanded.has(path));
    if (this.#folder?.isEdited(path)) row.append(html('small', {}, 'edited'));
    row.style.paddingLeft = `${(level - 1) * INDENT + 4}px`;
    return row;
  }
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}
