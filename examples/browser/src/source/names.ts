import { type Extension, Prec, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap } from '@codemirror/view';
import { Latest } from '../latest';
import type { Range } from './positions';

export interface NamesListener {
  onFollow(word: Range): void;
  /** The signature of what the word means. It fails if that is nothing. */
  describe(word: Range): Promise<string>;
}

const setLink = StateEffect.define<DecorationSet>();
const link = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(value, { docChanged, effects }) {
    for (const effect of effects) if (effect.is(setLink)) return effect.value;
    return docChanged ? Decoration.none : value;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * Lets any word be followed, whatever its colour: only the core knows which are names. While reading, that takes a
 * click or Enter. While editing, those are the editor's, so it takes Ctrl or Cmd too. F12 works in both.
 */
export function followingNames(listener: NamesListener): Extension {
  const hover = new Latest(() => {});
  let hovered: Range | undefined;
  let pressed: Range | undefined;

  const followCursor = ({ state }: EditorView): boolean => {
    const word = state.wordAt(state.selection.main.head);
    if (word) listener.onFollow(word);
    return true;
  };
  const keys = keymap.of([
    { key: 'Enter', run: (view) => view.state.readOnly && followCursor(view) },
    { key: 'Mod-Enter', run: followCursor },
    { key: 'F12', run: followCursor },
  ]);

  const mouse = EditorView.domEventObservers({
    mousedown(event, view) {
      pressed = event.button === 0 && !event.shiftKey ? wordUnder(event, view) : undefined;
    },
    // Not `click`, which is lost if the underline replaces the element in between.
    mouseup(event, view) {
      const isClick = view.state.selection.main.empty && wordUnder(event, view)?.from === pressed?.from;
      if (pressed && isClick) listener.onFollow(pressed);
      pressed = undefined;
    },
    mousemove(event, view) {
      const word = event.buttons === 0 ? wordUnder(event, view) : undefined;
      if (word?.from === hovered?.from) return;
      hovered = word;
      hover.cancel();
      if (view.state.field(link).size > 0) view.dispatch({ effects: setLink.of(Decoration.none) });
      if (!word) return;
      const { doc } = view.state;
      const underline = (title: string): void => {
        const mark = Decoration.mark({ class: 'link', attributes: { title } }).range(word.from, word.to);
        if (view.state.doc === doc) view.dispatch({ effects: setLink.of(Decoration.set(mark)) });
      };
      hover.ask(() => listener.describe(word), underline);
    },
  });
  return [link, Prec.high(keys), mouse];
}

/** The word that a click would follow. The space beside a line is nearest to its last word, but not on it. */
function wordUnder({ clientX, clientY, ctrlKey, metaKey }: MouseEvent, view: EditorView): Range | undefined {
  if (!view.state.readOnly && !ctrlKey && !metaKey) return undefined;
  const offset = view.posAtCoords({ x: clientX, y: clientY });
  const word = offset === null ? null : view.state.wordAt(offset);
  if (!word) return undefined;
  const start = view.coordsAtPos(word.from, 1);
  const end = view.coordsAtPos(word.to, -1);
  if (!start || !end) return undefined;
  const isOnLine = Math.abs(clientY - (start.top + start.bottom) / 2) <= view.defaultLineHeight / 2;
  return isOnLine && start.left <= clientX && clientX <= end.right ? word : undefined;
}
