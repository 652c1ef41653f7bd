import type { Progress } from 'sharpscope';
import type { methods } from './worker';

export type Methods = typeof methods;

export interface Request {
  id: number;
  method: keyof Methods;
  args: unknown[];
}

export type Reply = { progress: Progress } | { id: number; result: unknown } | { id: number; error: string };
