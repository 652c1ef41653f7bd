import { isErrorFields, messageOf, SharpscopeError, toSharpscopeError } from './error.js';

/** An internal error. It is `Incident` in `core/src/error.rs`. */
export interface Incident {
  reference: string;
  tool: string;
  arguments: string[];
  message: string;
  place?: string | null;
}

/** What was being asked, and what the module said of its panic. */
export interface Circumstances {
  tool?: string;
  args?: unknown;
  panic?: Pick<Incident, 'message' | 'place'>;
}

const MOST_KEPT = 20;

/** Adds an internal error to `incidents`, and gives it its reference. Any other error stays as it is. */
export function recordIncident(
  incidents: Incident[],
  error: unknown,
  { tool = '', args, panic }: Circumstances = {},
): SharpscopeError {
  if (isErrorFields(error)) return toSharpscopeError(error);
  const { code, cause, next } = toSharpscopeError(error);
  const reference = `E${Number(incidents.at(-1)?.reference.slice(1) ?? 0) + 1}`;
  const names = typeof args === 'object' && args !== null ? Object.keys(args) : [];
  incidents.push({ reference, tool, arguments: names, message: messageOf(error), ...panic });
  if (incidents.length > MOST_KEPT) incidents.shift();
  return new SharpscopeError({ code, cause, next: `${next}; its reference is ${reference}` });
}
