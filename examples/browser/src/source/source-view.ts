import { EditorView } from '@codemirror/view';
import type { Brief } from 'sharpscope';
import { button, byId } from '../dom';
import type { OpenFolder } from '../folder/open-folder';
import { displayName, fileName } from '../format';
import { Latest } from '../latest';
import type { Place, Position } from '../place';
import { type Meaning, meaningOf } from '../subject';
import { Diagnostics } from './diagnostics';
import { Editor } from './editor';
import { followingNames } from './names';
import { positionOf, type Range } from './positions';

export interface SourceListener {
  onName(meaning: Meaning): void;
  onPart(place: Place): void;
  /** The typing has paused. */
  onEdit(): void;
}

/** Whether the page scrolls to the source, in a window that does not show all panels. */
export type Arrival = 'reveal' | 'stay';

interface Showing {
  arrival: Arrival;
  cursor?: Position;
  note?: string;
}

const PAUSE_MS = 250;
const READING_HINT = 'Click a name, or press Enter on it, to go to its declaration.';
const EDITING_HINT = 'Edits stay in this tab. Ctrl+click or F12 follows a name.';

/** The panel around the editor. */
export class SourceView {
  readonly #listener: SourceListener;
  readonly #editor: Editor;
  readonly #diagnostics: Diagnostics;
  readonly #reading = new Latest((cause) => this.#showUnreadable(cause));
  readonly #following = new Latest((cause) => this.#showNote(cause));
  readonly #parts = new Latest(() => byId('parts').replaceChildren());
  #folder: OpenFolder | undefined;
  /** The latest place that was asked for. */
  #place: Place | undefined;
  #arrival: Arrival = 'stay';
  /** The file in the editor. */
  #path: string | undefined;
  #pause: ReturnType<typeof setTimeout> | undefined;

  constructor(listener: SourceListener) {
    this.#listener = listener;
    this.#editor = new Editor(byId('editor'), [
      followingNames({
        onFollow: (word) => this.#following.ask(this.#question(word), listener.onName),
        describe: async (word) => (await this.#question(word)()).symbols.map((it) => it.signature).join('\n'),
      }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#edit(state.doc.toString())),
    ]);
    this.#diagnostics = new Diagnostics(this.#editor.view);
    byId('edit').addEventListener('click', () => {
      this.#setEditing(!this.#editor.isEditing);
      this.#editor.view.focus();
    });
    byId('revert').addEventListener('click', () => {
      this.#edit(undefined);
      this.readAgain();
      this.#editor.view.focus();
    });
  }

  /** Nothing until the latest place is in the editor. */
  get cursor(): Position | undefined {
    return this.#path && this.#path === this.#place?.path ? this.#editor.cursor : undefined;
  }

  load(folder: OpenFolder): void {
    clearTimeout(this.#pause);
    this.#folder = folder;
    this.#setEditing(false);
    this.showMessage('');
  }

  show(place: Place, { arrival, cursor, note }: Showing): void {
    const folder = this.#folder;
    if (!folder) return;
    this.#place = place;
    this.#arrival = arrival;
    this.#following.cancel();
    const arrive = (): void => {
      this.#editor.goTo(place, cursor);
      this.#showHeader();
      this.#showNote(note);
      this.#reveal();
    };
    if (place.path === this.#path) {
      this.#reading.cancel();
      arrive();
      return;
    }
    this.#reading.ask(
      () => folder.text(place.path),
      (text) => {
        this.#open(place.path, text);
        arrive();
      },
    );
  }

  /** Shows the file's text as it is now, if that is another. */
  readAgain(): void {
    const folder = this.#folder;
    const place = this.#place;
    if (!folder || !place) return;
    this.#reading.ask(
      () => folder.text(place.path),
      (text) => {
        if (place.path === this.#path && text === this.#editor.view.state.doc.toString()) return;
        const { cursor } = this;
        this.#open(place.path, text);
        this.#editor.goTo({ ...place, startLine: 0, endLine: 0 }, cursor);
      },
    );
  }

  check(): void {
    if (this.#folder && this.#path) this.#diagnostics.check(this.#path, this.#folder.analysis);
  }

  showPartsOf(type: Brief | undefined): void {
    const analysis = this.#folder?.analysis;
    this.#parts.ask(
      async () => (type && analysis ? analysis.ask('partsOf', type) : []),
      (parts) => this.#showParts(type, parts),
    );
  }

  showMessage(message: string): void {
    this.#reading.cancel();
    this.#following.cancel();
    this.#place = undefined;
    this.showPartsOf(undefined);
    this.#showUnreadable(message);
  }

  #showUnreadable(message: string): void {
    this.#path = undefined;
    this.#diagnostics.clear();
    byId('source-message').textContent = message;
    this.#showHeader();
    if (this.#place) this.#reveal();
  }

  #open(path: string, text: string): void {
    this.#path = path;
    this.#showHeader();
    this.#editor.open(path, text);
    this.#diagnostics.clear();
    this.check();
  }

  /** The word is read at once, since the question may have to wait. */
  #question({ from, to }: Range): () => Promise<Meaning> {
    const { doc } = this.#editor.view.state;
    const name = { path: this.#path ?? '', text: doc.sliceString(from, to), ...positionOf(doc, from) };
    const analysis = this.#folder?.analysis;
    return () => (analysis ? meaningOf(name, analysis) : Promise.reject(new Error('No folder is open.')));
  }

  #edit(text: string | undefined): void {
    if (!this.#folder || !this.#path) return;
    this.#following.cancel();
    this.#folder.edit(this.#path, text).catch((error: Error) => this.#showNote(error.message));
    this.#diagnostics.markOutdated();
    this.#showHeader();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(this.#listener.onEdit, PAUSE_MS);
  }

  #setEditing(isEditing: boolean): void {
    this.#editor.isEditing = isEditing;
    byId('edit').ariaPressed = String(isEditing);
    this.#showNote(undefined);
  }

  /** The focus goes along with the page, or the next key would scroll it back. */
  #reveal(): void {
    const panel = byId('source');
    const { top, bottom } = panel.getBoundingClientRect();
    if (this.#arrival === 'stay' || (top >= 0 && bottom <= innerHeight)) return;
    panel.scrollIntoView({ block: 'nearest' });
    if (this.#path) this.#editor.view.focus();
  }

  #showHeader(): void {
    const path = this.#path ?? this.#place?.path ?? '';
    byId('source-path').replaceChildren(path);
    byId('source-path').title = path;
    byId('source-message').hidden = this.#path !== undefined;
    for (const id of ['editor', 'edit', 'source-footer']) byId(id).hidden = this.#path === undefined;
    byId('revert').hidden = !this.#folder?.isEdited(path);
  }

  #showNote(note: string | undefined): void {
    byId('source-note').textContent = note ?? '';
    byId('source-hint').textContent = note ? '' : this.#editor.isEditing ? EDITING_HINT : READING_HINT;
  }

  #showParts(type: Brief | undefined, parts: Place[]): void {
    const bar = byId('parts');
    const hadFocus = bar.contains(document.activeElement);
    bar.replaceChildren();
    if (!type || parts.length < 2) return;
    bar.append(`${displayName(type)} has ${parts.length} parts:`);
    for (const part of parts) {
      const inFile = parts.filter(({ path }) => path === part.path);
      const line = this.#place?.startLine ?? 0;
      const holdsLine = inFile.length === 1 || (part.startLine <= line && line <= part.endLine);
      const isCurrent = part.path === this.#place?.path && holdsLine;
      const label = fileName(part.path) + (inFile.length > 1 ? `:${part.startLine}` : '');
      const open = () => this.#listener.onPart({ ...part, name: type.name });
      const control = button({ title: part.path, 'aria-current': String(isCurrent) }, open, label);
      bar.append(control);
      if (hadFocus && isCurrent) control.focus({ preventScroll: true });
    }
  }
}
