import type { Brief } from 'sharpscope';

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What went wrong, without the advice on commands and flags that a page does not have. */
export function causeOf(error: unknown): string {
  const hasCause = error instanceof Error && typeof error.cause === 'string';
  return withoutAdvice(hasCause ? String(error.cause) : messageOf(error));
}

/** A tool's note, such as `... [not judged: Razor]`, as a sentence. */
export function noteText(note: string): string {
  return sentence(withoutAdvice(note.replace(/^\.\.\. \[(.*)\]$/s, '$1')));
}

function withoutAdvice(text: string): string {
  return text.replace(/; (sharpscope doctor|project_health) says why/g, '');
}

export function sentence(text: string): string {
  const start = text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return /[.?!]$/.test(start) ? start : `${start}.`;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A selector that picks this one declaration, also after its code has moved. */
export function briefLine({ path, startLine, endLine, namespace, signature }: Brief): string {
  const lines = startLine > 0 ? ` L${startLine}-${endLine}` : '';
  return `${path}${lines}${namespace && ` ${namespace}`}: ${signature}`;
}

export function qualifiedName({ namespace, outer, name }: Brief): string {
  return [namespace, outer, name].filter(Boolean).join('.');
}

/** With the types around it, and with its type parameters, which tell `Result` from `Result<T>`. */
export function displayName(type: Brief): string {
  return type.outer ? `${type.outer}.${ownName(type)}` : ownName(type);
}

export function ownName({ name, signature }: Brief): string {
  const start = signature.indexOf(` ${name}<`) + 1;
  const isOwn =
    start > 0 && !signature.slice(0, start).includes(` ${name} `) && !signature.slice(0, start).includes('(');
  return isOwn ? signature.slice(start, signature.indexOf('>', start) + 1) : name;
}

/** The last word of a kind, which chooses its colour and its letter. */
export function family({ kind }: Brief): string {
  return kind.slice(kind.lastIndexOf(' ') + 1);
}

export function isSameType(a: Brief, b: Brief): boolean {
  return a.path === b.path && a.startLine === b.startLine && a.signature === b.signature;
}
