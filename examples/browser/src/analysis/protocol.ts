import type { Brief, DoctorReport, Progress } from 'sharpscope';
import type { methods } from './worker';

export type Methods = typeof methods;

export interface Request {
  id: number;
  method: keyof Methods;
  args: unknown[];
}

export interface Failure {
  /** As an MCP client would get it. */
  message: string;
  /** Without the advice, which is for an agent. */
  cause: string;
}

export type Reply =
  | { progress: Progress }
  | { changedOnDisk: string }
  | { id: number; result: unknown }
  | { id: number; failure: Failure };

/** What is loaded now. The paths of `types` are relative to the opened folder, like all that the panels show. */
export interface Survey {
  types: Brief[];
  /** Missing while no solution is open, or its file cannot be read. */
  report?: DoctorReport;
  /** Why there is no report. */
  obstacle?: string;
}
