// The guard's conditions as Claude Code's `if` rules. The client tests a rule against the text of each command in
// a line, and runs the hook for any line that it cannot take apart. A rule asks only for words that a match must
// hold, so it may start the hook in vain, but hides nothing.
import { requiredWords } from "../../text/shell/command_pattern.ts";
import type { CallFilters, FilteredCondition } from "../client.ts";

/** A line that the client cannot take apart starts one process for each rule. */
const MAX_RULES = 12;
const MAX_WORDS = 3;
/** Any tool's input may hold a path or a command. */
const OTHER_TOOLS = "^(?!Bash$)";

/** The parts of a text that mean only themselves in a rule. */
const plainParts = (text: string) => text.match(/\w[\w.-]*/g) ?? [];

/** Without the rules that another one covers. A tool with too many rules is not filtered. */
function mergeRules(rules: readonly string[]): string[] {
  const unique = [...new Set(rules)].sort();
  if (unique.includes("*")) return ["*"];
  const covers = (wide: string, rule: string) =>
    wide !== rule && rule.startsWith(wide.endsWith("*)") ? wide.slice(0, -1) : `${wide}(`);
  const kept = unique.filter((rule) => !unique.some((wide) => covers(wide, rule)));
  return [...Map.groupBy(kept, (rule) => rule.split("(")[0]!)]
    .flatMap(([tool, own]) => own.length > MAX_RULES ? tool : own);
}

/** With as many subcommands as keep the rules few. PowerShell's rules are untested, so it gets none. */
function commandRules(conditions: readonly FilteredCondition[]): string[] {
  const commands = conditions.flatMap(({ commands = [] }) => commands).map(requiredWords);
  if (commands.length === 0) return [];
  for (let length = MAX_WORDS; length > 0; length--) {
    const rules = mergeRules(commands.map((words) => {
      const parts = plainParts(words.slice(0, length).join(" ")).slice(0, MAX_WORDS);
      return parts.length > 0 ? `Bash(*${parts.join("*")}*)` : "Bash";
    }));
    if (!rules.includes("Bash")) return [...rules, "PowerShell"];
  }
  return ["Bash", "PowerShell"];
}

/** Any file or folder whose name holds the glob's longest plain part. A rule holds only for the tool that it names. */
function pathRules(glob: string): string[] {
  const [part] = plainParts(glob.replace(/[{[(!\\|].*/s, "")).toSorted((a, b) => b.length - a.length);
  const filtered = ["Read", "Edit", "Write"].map((tool) => part ? `${tool}(//**/*${part}*)` : tool);
  return [...filtered, "MultiEdit", "NotebookEdit"];
}

export const claudeFilters: CallFilters = {
  merge: mergeRules,
  rules(conditions) {
    const before = conditions.filter(({ errors }) => !errors);
    const after = conditions.filter(({ errors }) => errors);
    const hasBareError = after.some(({ commands }) => !commands);
    return {
      PreToolUse: [
        ...commandRules(before),
        ...before.flatMap(({ commands, paths = [] }) => commands ? [] : paths.flatMap(pathRules)),
      ],
      PostToolUse: hasBareError ? ["Bash", "PowerShell"] : commandRules(after),
      PostToolUseFailure: hasBareError
        ? ["*"]
        : [...commandRules(conditions), ...conditions.map(() => OTHER_TOOLS)],
    };
  },
};
