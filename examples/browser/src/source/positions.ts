import type { EditorState, Text } from '@codemirror/state';
import type { Place, Position } from '../place';

export interface Range {
  from: number;
  to: number;
}

/** A position past the end, as after an edit, gives the nearest one. */
export function offsetOf(doc: Text, { line, column }: Position): number {
  const { from, to } = doc.line(Math.max(1, Math.min(doc.lines, line)));
  return Math.min(to, from + Math.max(0, column - 1));
}

export function positionOf(doc: Text, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number, column: offset - from + 1 };
}

/** Where the cursor goes on arriving at a place. */
export function entryOf(state: EditorState, { startLine, endLine, column, name }: Place): number {
  const { doc } = state;
  const from = offsetOf(doc, { line: startLine, column: column ?? 1 });
  if (column || startLine === 0) return from;
  const text = doc.sliceString(from, offsetOf(doc, { line: endLine, column: Number.POSITIVE_INFINITY }));
  if (name) {
    for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
      const word = state.wordAt(from + at);
      if (word?.from === from + at && word.to === word.from + name.length) return word.from;
    }
  }
  return from + Math.max(0, text.search(/\S/));
}
