import { isKnownTool } from "../../../text/shell/wrappers.ts";

const QUOTED = /(?<!\w)(?:`([^`]*)`|'([^']*)'|"([^"]*)"|‘([^’]*)’)(?!\w)/g;

/** A message quotes names, keywords and commands, which may stay, and strings and code from the file, which may not. */
export function withoutQuotedSource(message: string): string {
  return message.replace(QUOTED, (quoted, ...[a, b, c, d, offset]) => {
    const isLiteral = /(?:string|literal|value|password|secret|comment|word):? $/i.test(
      message.slice(0, offset),
    );
    const inner: string = a ?? b ?? c ?? d;
    const isCommand = /^[\w :./-]+$/.test(inner) && isKnownTool(inner.split(" ")[0]!);
    const isPath = /^[\w@~.-]*(?:\/[\w@.*+[\]()-]*)+$/.test(inner) && inner.length <= 120;
    const isName = isPath || inner.length <= 40 && !/["']/.test(inner) &&
        (!/\s/.test(inner) || isCommand || /\.\.\.|\bcond\b/.test(inner));
    return isName && !isLiteral ? quoted : "`…`";
  }).trim();
}
