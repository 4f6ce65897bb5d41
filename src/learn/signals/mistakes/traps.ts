// Mistakes whose remedy follows from the error alone, and which the stored commands cannot show: quotes and
// indentation are not kept. These rows only word a lesson. Without one, the mistake is an open question.
import { countSessions } from "../signal.ts";
import { fitsTemplate } from "../../../text/template.ts";
import { type Failure, listPrograms } from "./failures.ts";
import { MIN_SESSIONS, type MistakeLesson } from "./lesson.ts";

interface Trap {
  key: string;
  errors: string[];
  applies?(failure: Failure): boolean;
  trigger: string;
  action: string;
}

const TRAPS: readonly Trap[] = [
  {
    key: "unquoted-glob",
    errors: ["no matches found: ", "No matches for wildcard"],
    trigger: "When a shell command holds a glob or a URL with `*`, `?` or `[`",
    action:
      'Quote it, as in `--include="*.md"`: unquoted, the shell here stops the whole command with "no matches found".',
  },
  {
    key: "leading-equals",
    errors: ["= not found"],
    trigger: "When a word of a shell command begins with `=`, as in `echo ===`",
    action: 'Quote it: zsh takes the word for a program\'s name and stops with "== not found".',
  },
  {
    key: "read-only-variable",
    errors: ["read-only variable: "],
    trigger: "When naming a variable in a shell command",
    action:
      'Avoid the names that zsh reserves, such as `status` and `path`: it stops with "read-only variable".',
  },
  {
    key: "relative-cd",
    errors: ["o such file or directory"],
    applies: ({ program, error, call }) =>
      program === "cd" && call.facts.folder !== undefined && /^\w/.test(error.names ?? ""),
    trigger: "When about to `cd` into a folder of the project",
    action:
      "Use its absolute path: the shell stays where the last command left it, so a relative `cd` fails the second time.",
  },
  {
    key: "tab-indentation",
    errors: ["not found", "not find", "Failed to find", "0 occurrences"],
    applies: ({ error }) => error.tabs === true,
    trigger: "When editing a file in this project",
    action:
      "Files are indented with tabs. Copy the exact number of tabs, without the one after the line number, or " +
      'anchor on one unindented piece of a line: a wrong depth fails with "String to replace not found".',
  },
];

export function wordTraps(failures: readonly Failure[]): MistakeLesson[] {
  return TRAPS.flatMap(({ key, errors, applies, trigger, action }) => {
    const hits = failures.filter((it) =>
      (applies?.(it) ?? !it.call.tool) && errors.some((error) => fitsTemplate(it.error.message, error))
    );
    if (countSessions(hits) < MIN_SESSIONS) return [];
    const pattern = { head: "", programs: applies ? listPrograms(hits) : [], errors, fix: [] };
    // Everyone slips once or twice, and gets past it at the next call.
    const usefulness = countSessions(hits) > (applies ? 3 : 1) ? 0.9 : 0.4;
    return { key, domain: "tooling", trigger, action, usefulness, pattern, failures: hits };
  });
}
