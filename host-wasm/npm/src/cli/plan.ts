// What the module makes of the command line, in `host-wasm/src/javascript/command_line.rs`.
import type { HostOptions, ToolInfo } from '../options.js';
import type { Freshness } from '../watch/disk-watcher.js';

export interface Setup {
  options: HostOptions;
  freshness: Freshness;
  /** `null` for no limit. */
  timeoutSeconds: number | null;
  /** `-` for stderr. */
  logFile: string | null;
}

export interface Serve {
  kind: 'serve';
  setup: Setup;
  tools: ToolInfo[];
  instructions: string;
  version: string;
}

export type Plan =
  | { kind: 'exit'; code: number; stdout: string; stderr: string }
  | Serve
  | { kind: 'call'; setup: Setup; tool: string; args: unknown; isTyped: boolean }
  | { kind: 'report'; setup: Setup; tool: string; args: unknown }
  | { kind: 'doctor'; setup: Setup; isTyped: boolean };
