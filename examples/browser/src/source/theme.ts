import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.atom, tags.bool], color: 'var(--accent)' },
  { tag: [tags.typeName, tags.standard(tags.variableName)], color: 'var(--teal)' },
  { tag: tags.tagName, color: 'var(--blue)' },
  { tag: tags.attributeName, color: 'var(--teal)' },
  { tag: tags.string, color: 'var(--amber)' },
  { tag: [tags.number, tags.meta], color: 'var(--red)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

/** The page's style sheet does not reach into the editor's shadow root, but its variables do. */
const layout = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: '12px / 20px var(--mono)', scrollbarWidth: 'thin' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-gutters': { border: 'none', backgroundColor: 'var(--panel)', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '36px' },
  '.marked': { backgroundColor: 'var(--tint)', boxShadow: 'inset 3px 0 var(--accent)' },
  '.link': { textDecoration: 'underline', cursor: 'pointer' },
  '.cm-tooltip, .cm-panels': { borderColor: 'var(--border)', backgroundColor: 'var(--inset)', color: 'var(--text)' },
  '.cm-panels .cm-button, .cm-panels .cm-textfield': { background: 'var(--panel)', color: 'var(--text)' },
  '.cm-searchMatch': { backgroundColor: 'color-mix(in srgb, var(--amber) 22%, transparent)' },
});

export const theme = [layout, syntaxHighlighting(colours)];
