// Claude Code sends the model the file that ` @word` names in a prompt or a skill, also inside code spans and
// fences. After a letter or ASCII punctuation, as in `sort=@timestamp`, it does not.

/** A skill's `$ARGUMENTS`, `$0` or `${NAME}` may be replaced by nothing, which leaves the `@` after a space. */
const MENTION = /(?<=^|[^!-~]|\$(?:ARGUMENTS(?:\[\d+\])?|\d+|\{\w+\}))@(?=(\S{1,256}))/g;
/** No path, no `server:resource` and no `agent-name`. */
const PLAIN_WORD = /^(?!agent-)[a-z0-9][\w.,;'"`|()=+*-]{0,250}$/;

/**
 * Writes `＠` for each `@` that could import a file. `files` are the names in the client's working folder: given
 * those, a word that can name none of them stays exact, as in `fields @timestamp` or `dig @10.0.0.2`.
 */
export function disarmMentions(text: string, files?: readonly string[]): string {
  const names = files?.map((name) => name.toLowerCase());
  const isHarmless = (word: string) =>
    names && PLAIN_WORD.test(word) && !names.some((name) => word.startsWith(name));
  return text.replace(MENTION, (sign, word: string) => isHarmless(word.toLowerCase()) ? sign : "＠");
}
