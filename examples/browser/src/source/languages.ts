import { StreamLanguage, type StreamParser } from '@codemirror/language';
import { csharp as plainCsharp } from '@codemirror/legacy-modes/mode/clike';
import { fSharp } from '@codemirror/legacy-modes/mode/mllike';
import { vb } from '@codemirror/legacy-modes/mode/vb';
import { xml } from '@codemirror/legacy-modes/mode/xml';
import type { Extension } from '@codemirror/state';

/** As is usual for C#, types and members stand out from locals, by their capital. */
const csharp: StreamParser<unknown> = {
  ...plainCsharp,
  token(stream, state) {
    const style = plainCsharp.token(stream, state);
    return (style === 'variable' || style === 'def') && /^\p{Lu}/u.test(stream.current()) ? 'typeName' : style;
  },
};

/** C# with tags and `@` words among it. That is enough for colour, and nothing else goes by it. */
const razor: StreamParser<unknown> = {
  ...csharp,
  token(stream, state) {
    const followsWord = /\w/.test(stream.string.charAt(stream.pos - 1));
    if (stream.match(/^<\/[\w.:-]+/) || (!followsWord && stream.match(/^<[a-z][\w.:-]*/i))) return 'tagName';
    if (stream.match(/^@\*.*?(\*@|$)/)) return 'comment';
    if (!followsWord && stream.match(/^@([a-z]+(?=\s|$))?/)) return 'keyword';
    return csharp.token(stream, state);
  },
};

const LANGUAGES: [RegExp, Extension][] = [
  [/\.csx?$/i, StreamLanguage.define(csharp)],
  [/\.fs[ix]?$/i, StreamLanguage.define(fSharp)],
  [/\.vb$/i, StreamLanguage.define(vb)],
  [/\.(razor|cshtml)$/i, StreamLanguage.define(razor)],
  [/\.(a?xaml|as[pca]x|master|xml|\w+proj|props|targets|slnx|config|resx)$/i, StreamLanguage.define(xml)],
];

export function languageOf(path: string): Extension {
  return LANGUAGES.find(([pattern]) => pattern.test(path))?.[1] ?? [];
}
