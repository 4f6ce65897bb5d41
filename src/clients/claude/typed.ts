// Which text in a Claude Code transcript the person typed.

/** What the client writes in the user's name: slash commands, their output and notices. */
export const CLIENT_TEXT =
  /^\s*<(?:(?:local-)?command-[a-z]+|bash-[a-z]+|system-reminder|task-notification|ide_[a-z_]+)>/;

/** Messages that are the client's from start to end, also in versions that do not mark them. */
const GENERATED =
  /^\s*(?:<(?:(?:local-)?command-|bash-|task-notification|teammate-message)|\[Request interrupted|Implement the following plan:|This session is being continued|Base directory for this skill:|Caveat: The messages below|\w+ hook (?:feedback|blocking error)|Resume the paused workflow)/;

/** A prompt that began with `#`, which asks the client to keep it. */
const MEMORY_NOTE = /^<user-memory-input>([^]*)<\/user-memory-input>/;

const DECLINED_WITH =
  /^The user doesn't want to proceed[^\n]*the user said:\n(?!The user wants to clarify)([^]*)/;

export function typedPrompt(text: string): string | undefined {
  return GENERATED.test(text) ? undefined : text.replace(MEMORY_NOTE, "Remember: $1");
}

/** The words with which the person declined a call. The client may add a note of its own. */
export function typedRefusal(result: string): string | undefined {
  return DECLINED_WITH.exec(result)?.[1]?.replace(/\n\nNote: [^]*/, "");
}
