import type { Brief, SymbolSummary } from 'sharpscope';
import type { Analysis } from './analysis/analysis';
import { briefLine, causeOf, displayName } from './format';
import { lineOf, type Place, type Position } from './place';

/** What the tools are asked about. */
export interface Subject {
  selector: string;
  name: string;
  /** The selector is a position, which an edit may give to another name. */
  isPosition: boolean;
}

/** A word in the source. */
export interface Name extends Position {
  path: string;
  text: string;
}

export interface Meaning {
  subject: Subject;
  /** Where the name stands. */
  place: Place;
  /** Several, if the name is not proved. */
  symbols: Brief[];
  /** The only one, if it has source. */
  declaration?: Brief;
  /** What the reader should know on arriving. */
  note?: string;
}

export function subjectOf(symbol: Brief): Subject {
  return { selector: briefLine(symbol), name: displayName(symbol), isPosition: false };
}

/** Asks the core what a name means. Throws the reason if it means nothing that is known. */
export async function meaningOf({ path, line, column, text }: Name, analysis: Analysis): Promise<Meaning> {
  const position = `${path}:${line}:${column}`;
  const { entries, notes } = await analysis.query('get_symbol', { symbol: [position], limit: 0 }).catch((error) => {
    throw new Error(whyUnknown(text, causeOf(error)));
  });
  const symbols = entries.filter((entry) => entry.view === 'summary');
  const meaning = { symbols, place: lineOf(path, line, column) };
  const here: Subject = { selector: position, name: text, isPosition: true };
  const [symbol, rival] = symbols;
  if (!symbol || rival) {
    const note = `“${text}” may mean ${symbols.length} declarations. Choose one under References.`;
    return { ...meaning, subject: here, note };
  }

  // Only what has a documentation id can be selected by its signature.
  const subject = symbol.id && symbol.kind !== 'namespace' ? subjectOf(symbol) : here;
  const withoutSource = whyNoSource(symbol);
  if (withoutSource) return { ...meaning, subject, note: `“${text}” ${withoutSource}.` };

  const isUnproved = notes.some((note) => note.startsWith('... [possible'));
  const note = isUnproved ? `“${text}” may mean this declaration, but that is not proved.` : undefined;
  return { ...meaning, subject, declaration: symbol, note };
}

function whyNoSource({ kind, path, startLine, generatedFrom }: SymbolSummary): string | undefined {
  if (kind === 'namespace') return 'is a namespace, which has no one declaration';
  if (startLine === 0) return `comes from ${path}, so it has no source here`;
  return generatedFrom && `is generated from ${generatedFrom}`;
}

function whyUnknown(name: string, cause: string): string {
  if (cause.startsWith('the name at ')) {
    return `“${name}” is not declared in this solution or in .NET. It may be misspelled, or come from a package, which the page cannot read.`;
  }
  if (cause.startsWith('no symbol stands at ')) return `“${name}” names no declaration that the page can find.`;
  if (cause.includes(' is not a source file ')) return 'No project of this solution compiles this file.';
  return cause;
}
