/** A finished shell command, as the readers of facts see it. */
export interface ShellRun {
  /** The words of each step that does work of its own. */
  commands: readonly (readonly string[])[];
  filters: readonly (readonly string[])[];
  /** The lines as they were printed, and without a task runner's prefixes. */
  output: readonly string[];
  lines: readonly string[];
  /** False where a pipe may have dropped some of them. */
  isWhole: boolean;
  /** Undefined if the exit code is unknown, or is 0 but may hide a failure. */
  failed: boolean | undefined;
  exitCode: number | undefined;
  /** Set if some of the output may be a file's content, or the answer to a query. */
  content: "file" | "answer" | undefined;
  /** The text that the command line writes or sends. */
  written: readonly string[];
}
