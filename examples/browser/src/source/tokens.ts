export interface Token {
  kind: 'comment' | 'string' | 'directive' | 'number' | 'keyword' | 'identifier' | 'plain';
  text: string;
  /** 1-based, in UTF-16 units. */
  column: number;
}

const KEYWORDS = new Set(
  `abstract and as async await base bool break byte case catch char checked class const continue decimal default
  delegate do double else enum event explicit extern false finally fixed float for foreach get global goto if implicit
  in init int interface internal is lock long nameof namespace new not notnull null object operator or out override
  params partial private protected public readonly record ref required return sbyte sealed set short sizeof stackalloc
  static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using var virtual void
  volatile when where while with yield`.split(/\s+/),
);

const PATTERNS = {
  comment: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/,
  string:
    /\$*(?<fence>"{3,})[\s\S]*?(?:\k<fence>|$)|(?:@\$?|\$@)"[^"]*(?:""[^"]*)*"?|\$?"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)+'/,
  directive: /#(?<=(?:^|\n)[ \t]*#).*/,
  number: /\d\w*(?:\.\d\w*)?/,
  identifier: /@?[\p{L}_][\p{L}\p{N}\p{M}_]*/u,
};
const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const TOKEN = new RegExp(KINDS.map((kind) => `(?<${kind}>${PATTERNS[kind].source})`).join('|'), 'gu');

/** The tokens of each line, good enough for colour. Lines must end in `\n`. */
export function tokenize(source: string): Token[][] {
  const lines: Token[][] = [[]];
  let column = 1;
  const add = (kind: Token['kind'], span: string): void => {
    for (const [index, text] of span.split('\n').entries()) {
      if (index > 0) {
        lines.push([]);
        column = 1;
      }
      if (text) lines.at(-1)?.push({ kind, text, column });
      column += text.length;
    }
  };
  let end = 0;
  for (const { 0: text, index, groups } of source.matchAll(TOKEN)) {
    add('plain', source.slice(end, index));
    add(KEYWORDS.has(text) ? 'keyword' : (KINDS.find((kind) => groups?.[kind]) ?? 'plain'), text);
    end = index + text.length;
  }
  add('plain', source.slice(end));
  if (source.endsWith('\n')) lines.pop();
  return lines;
}
