export const HELP: readonly (readonly string[])[] = [
  ["/goal <text>", "Work on a goal in a workspace, then propose what was learned"],
  ["", "After the text: --workspace <id>, --auto [further rounds]"],
  ["/review", "Decide on proposals and lesson candidates"],
  ["/compact", "Summarise the conversation, to make room"],
  ["/cost", "Show tokens and cost"],
  ["/new", "Start a new session"],
  ["/help", "Show this"],
  ["/exit", "Leave; so does Ctrl-D"],
  ["", ""],
  ["Ctrl-C", "Stop the turn, or clear the line"],
  ["Alt-Enter", "Start a new line; so does \\ before Enter"],
  ["Up, Down", "Earlier lines"],
];

export const WORDS: readonly string[] = HELP.flatMap(([usage]) => /^\/\w+/.exec(usage!) ?? []);
