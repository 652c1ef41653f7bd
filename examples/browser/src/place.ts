/** Whole lines of a file. Line 0 stands for the file itself. */
export interface Place {
  /** Relative to the opened folder. */
  path: string;
  startLine: number;
  endLine: number;
  /** The cursor goes to this column of the first line, or else to the first `name` in the lines. */
  column?: number;
  name?: string;
}

/** As the tools take it: from 1, with the column in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export function lineOf(path: string, line: number, column?: number): Place {
  return { path, startLine: line, endLine: line, column };
}
