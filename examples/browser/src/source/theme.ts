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
  // CodeMirror draws these with data: images, which the page's policy refuses.
  '.cm-lintRange': {
    backgroundImage: 'none',
    textDecoration: 'underline wavy var(--severity)',
    textDecorationSkipInk: 'none',
  },
  '.cm-lint-marker': {
    content: 'normal',
    width: '8px',
    height: '8px',
    marginTop: '4px',
    borderRadius: '50%',
    background: 'var(--severity)',
  },
  '.cm-lintRange, .cm-lint-marker': { '--severity': 'var(--amber)' },
  '.cm-lintRange-error, .cm-lint-marker-error': { '--severity': 'var(--red)' },
  '.cm-searchMatch': { backgroundColor: 'color-mix(in srgb, var(--amber) 22%, transparent)' },
});

export const theme = [layout, syntaxHighlighting(colours)];
