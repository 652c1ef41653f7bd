import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { lintGutter } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import {
  Compartment,
  EditorState,
  type Extension,
  type SelectionRange,
  StateEffect,
  StateField,
} from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from '@codemirror/view';
import type { Place, Position } from '../place';
import { normalizeLineEnds } from './decode';
import { languageOf } from './languages';
import { entryOf, offsetOf, positionOf } from './positions';
import { theme } from './theme';

const MARKED = Decoration.line({ class: 'marked' });
const setMark = StateEffect.define<DecorationSet>();
const mark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(value, { changes, effects }) {
    for (const effect of effects) if (effect.is(setMark)) return effect.value;
    return value.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** CodeMirror, with one file at a time and a marked range of lines. */
export class Editor {
  readonly view: EditorView;
  readonly #extensions: Extension;
  readonly #mode = new Compartment();
  #isEditing = false;

  constructor(host: HTMLElement, extensions: Extension) {
    this.#extensions = extensions;
    // In a shadow root it uses a constructed style sheet. Elsewhere it adds a <style>, which the page's policy refuses.
    const root = host.attachShadow({ mode: 'open' });
    this.view = new EditorView({ root, parent: root, state: this.#stateOf('', '') });
  }

  get cursor(): Position {
    return positionOf(this.view.state.doc, this.view.state.selection.main.head);
  }

  get isEditing(): boolean {
    return this.#isEditing;
  }

  set isEditing(isEditing: boolean) {
    this.#isEditing = isEditing;
    this.view.dispatch({ effects: this.#mode.reconfigure(this.#modeExtension()) });
  }

  open(path: string, text: string): void {
    this.view.setState(this.#stateOf(path, text));
  }

  /** Marks the place, and scrolls to the cursor, which by default goes there too. */
  goTo(place: Place, cursor?: Position): void {
    const { state } = this.view;
    const lines = [];
    for (let line = Math.max(1, place.startLine); line <= Math.min(place.endLine, state.doc.lines); line++) {
      lines.push(MARKED.range(state.doc.line(line).from));
    }
    const anchor = cursor ? offsetOf(state.doc, cursor) : entryOf(state, place);
    const scroll = EditorView.scrollIntoView(anchor, { y: 'center' });
    this.view.dispatch({ selection: { anchor }, effects: [setMark.of(Decoration.set(lines)), scroll] });
  }

  #stateOf(path: string, doc: string): EditorState {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      // Not the default keymap, which takes Alt+Left from the browser's Back. Tab leaves the editor.
      keymap.of([...standardKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.clipboardInputFilter.of(normalizeLineEnds),
      EditorView.contentAttributes.of({ 'aria-label': `Source of ${path}`, tabindex: '0' }),
      EditorView.scrollHandler.of(scrollWithin),
      this.#mode.of(this.#modeExtension()),
      languageOf(path),
      theme,
      mark,
      this.#extensions,
    ];
    return EditorState.create({ doc, extensions });
  }

  /** Reading has a cursor too, for the keyboard, but calls up no keyboard on a touch screen. */
  #modeExtension(): Extension {
    if (this.#isEditing) return [];
    return [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: 'none' })];
  }
}

/**
 * Puts the target of a jump a third of the way down, and moves only the editor. CodeMirror would also scroll the
 * page, away from a list that someone is stepping through.
 */
function scrollWithin(view: EditorView, { head }: SelectionRange, { y }: { y: string }): boolean {
  if (y !== 'center') return false;
  const { scrollDOM } = view;
  const line = view.lineBlockAt(head);
  const x = (head - line.from) * view.defaultCharacterWidth;
  const isInSight = x < scrollDOM.clientWidth * 0.7;
  scrollDOM.scrollTo(isInSight ? 0 : x - scrollDOM.clientWidth / 3, line.top - scrollDOM.clientHeight / 3);
  return true;
}
