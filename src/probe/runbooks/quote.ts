// Alert and model text on one line of a runbook, which clients load as a skill.
import { inertLine, withoutComments } from "../../text/markdown.ts";
import { oneLine, shorten } from "../../text/strings.ts";
import { disarmMentions } from "../mentions.ts";

/** Between spaces or punctuation, and never after `!`: Claude Code runs a skill's !`command`. */
const CODE_SPAN = /(?<=^|[ (])`([^`]+)`(?=$|[ ).,:;?])/;

export function quoteProse(text: string, max: number): string {
  return disarmMentions(inertLine(text, max));
}

/** Exact, but for what would import a path or run. Plain names are left to whoever hands the text to a client. */
export function quoteCode(text: string, max: number): string {
  const line = withoutComments(text).replace(/[\u2028\u2029]/g, " ").trim();
  const cut = shorten(line, max);
  const code = /``|!`|\$/.test(cut) ? cut.replaceAll("`", "'") : cut;
  const padded = code.includes("`") ? `\` ${code} \`` : /^$|!\S*$/.test(code) ? ` ${code} ` : code;
  return disarmMentions(`\`${padded}\``, []);
}

/** Prose whose code spans are kept. */
export function quoteMarkdown(text: string, max: number): string {
  const line = withoutComments(text).trim();
  const parts = (line.length > max ? oneLine(line, max) : line).split(CODE_SPAN);
  const quoted = parts.map((part, at) =>
    at % 2 ? quoteCode(part, max) : part.replace(/\S([^]*\S)?/, (words) => quoteProse(words, max))
  );
  return quoted.join("").replace(/[\u2028\u2029]/g, " ");
}
