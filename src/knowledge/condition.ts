// When a lesson applies to a call, and what happens then. No zod: the hooks load this.

/** From the mildest. `stop` lets a repeated call through; `block` never does. */
export const MODES = ["remind", "stop", "block"] as const;
export type Mode = typeof MODES[number];

export const MAX_ALTERNATIVES = 8;
export const MAX_CONDITION_TEXT = 200;

/** How a matching command is corrected. The result is only ever shown to the agent. */
export interface Correction {
  /** Words to take out. */
  remove?: string;
  /** Words that take their place, or else follow the subcommand. */
  add?: string;
  /** Words that go before the command. */
  prefix?: string;
}

/** Each part that is given must hold. Within a part, any one entry will do. */
export interface Condition {
  /** A program, its subcommands, and further words in any order: `git push --force`. */
  commands?: string[];
  /** A command that has all the words of one entry does not match. */
  unless?: string[];
  /** Globs, for the file of a file tool or, with `commands`, for an argument. */
  paths?: string[];
  /** Text in the output of a failed call. `…` stands for anything. */
  errors?: string[];
  correction?: Correction;
}

export interface Guard {
  condition?: Condition;
  /** Counts only with a condition. Default `remind`. */
  mode?: Mode;
}

/** Begins every denial, by which capture tells one from a mistake. */
export const DENIAL_MARK = "keryx stopped this call";

/** An error is known only once the call has run, which is too late to deny it. */
export function canDeny({ errors }: Condition): boolean {
  return errors === undefined;
}

/** Both fields, always, so that spreading the result replaces another lesson's. */
export function guardFields({ condition, mode = "remind" }: Guard): Guard {
  return { condition, mode: condition && mode };
}

export function conditionTexts({ commands, unless, paths, errors, correction }: Condition = {}): string[] {
  return [commands, unless, paths, errors, Object.values(correction ?? {})].flatMap((texts) => texts ?? []);
}

function anyOf(texts: readonly string[], quote = "`"): string {
  return texts.map((text) => quote + text + quote).join(" or ");
}

/** Such as "the command `gh pr diff --stat`". Leaves nothing out, since a decision covers all of it. */
function describeCondition({ commands, unless, paths, errors }: Condition): string {
  const call = commands
    ? `the command ${anyOf(commands)}${paths ? ` on ${anyOf(paths)}` : ""}`
    : paths
    ? `a file in ${anyOf(paths)}`
    : "any call";
  return call + (unless ? ` without ${anyOf(unless)}` : "") +
    (errors ? `, when it fails with ${anyOf(errors, '"')}` : "");
}

function describeCorrection({ remove, add, prefix }: Correction): string {
  const change = remove && add ? `\`${add}\` for \`${remove}\`` : add ? `\`${add}\` added` : undefined;
  return [change ?? (remove && `\`${remove}\` left out`), prefix && `\`${prefix}\` in front`].filter(Boolean)
    .join(" and ");
}

const EFFECTS: Record<Mode, string> = {
  remind: "adds the lesson to the call's result, once a session",
  stop: "denies the call, and lets it through if the agent repeats it",
  block: "always denies the call",
};

/** What a person reads of a condition and its mode before deciding. No lines if there is no condition. */
export function describeGuard({ condition, mode = "remind" }: Guard): string[] {
  if (!condition) return [];
  const { correction, commands } = condition;
  return [
    `Condition: ${describeCondition(condition)}`,
    `Mode: ${mode}, which ${EFFECTS[mode]}${
      mode === "remind" || commands ? "" : "; a read is only reminded"
    }`,
    ...correction ? [`Suggests: the same command with ${describeCorrection(correction)}`] : [],
  ];
}
