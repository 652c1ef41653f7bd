import type { ErrorCode } from './generated/tools.js';

/** An error as it leaves the module, or crosses to another thread. */
export interface ErrorFields {
  code: ErrorCode;
  cause: string;
  next: string;
}

/** A failed load or call. Its message is the text that an MCP client would get. */
export class SharpscopeError extends Error implements ErrorFields {
  override readonly name = 'SharpscopeError';
  readonly code: ErrorCode;
  override readonly cause: string;
  /** What the caller can do about it. */
  readonly next: string;

  constructor({ code, cause, next }: ErrorFields) {
    super(`${code}: ${cause}\nnext: ${next}`);
    this.code = code;
    this.cause = cause;
    this.next = next;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether it is an error that was meant, and no fault of ours. @internal */
export function isErrorFields(error: unknown): error is ErrorFields {
  return typeof error === 'object' && error !== null && 'code' in error && 'next' in error;
}

export function toSharpscopeError(error: unknown): SharpscopeError {
  if (error instanceof SharpscopeError) return error;
  if (isErrorFields(error)) return new SharpscopeError(error);
  const cause = `sharpscope failed internally: ${messageOf(error)}`;
  return new SharpscopeError({ code: 'unavailable', cause, next: 'call again; if it fails again, report it as a bug' });
}
