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

/** The name with its type parameters, which tell `Result` from `Result<T>`. */
export function displayName({ name, signature }: Brief): string {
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
