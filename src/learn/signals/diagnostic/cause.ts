// Tells a finding that a session's own edit caused from one that was there before.
import { fileLanguage } from "../../capture/facts/languages.ts";
import type { ToolCall } from "../sessions.ts";

/** A linter names a file from its own folder, which may lie below the project's top or above it. */
function isSameFile(edited: string, reported: string): boolean {
  const path = reported.replaceAll("\\", "/").replace(/^(?:\.\.?\/)+/, "");
  return edited === path || edited.endsWith(`/${path}`) || path.endsWith(`/${edited}`);
}

/** Follows one session, call by call. */
export class CauseTracker {
  /** Of the files edited so far. */
  readonly languages = new Set<string>();
  private readonly edited = new Set<string>();
  /** Each rule and file that was reported before the session touched that file. */
  private readonly inherited = new Set<string>();

  /** The rules that this call reports in code that the session has written. */
  next({ facts: { files = [], diagnostics = [] } }: ToolCall): Set<string> {
    for (const file of files) {
      this.edited.add(file);
      this.languages.add(fileLanguage(file));
    }
    const caused = new Set<string>();
    const seen = new Set<string>();
    for (const { rule, language, files: reported = [] } of diagnostics) {
      if (seen.has(rule)) continue;
      seen.add(rule);
      // Where the output or an earlier release kept no file, the language has to do.
      for (const file of reported.length > 0 ? reported : [""]) {
        const wasEdited = file
          ? [...this.edited].some((it) => isSameFile(it, file))
          : this.languages.has(language);
        if (!wasEdited) this.inherited.add(`${rule} ${file}`);
        else if (!this.inherited.has(`${rule} ${file}`)) caused.add(rule);
      }
    }
    return caused;
  }
}
