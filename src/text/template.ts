// What a tool's messages have in common, without the names that differ from one to the next.

export const GAP = "…";
/** A quoted span counts as one word. */
const WORD = /(?:`[^`]*`|'[^']*'|"[^"]*"|\S)+/g;

function messageWords(message: string): string[] {
  return message.match(WORD) ?? [];
}

/** Drops the parts that only say where: a line number, a signature, a qualified name in brackets. */
export function withoutLocations(message: string): string {
  return message.replace(/ \((?:line \d+|\S*[/.]\S*)\)|:? sig: .*/g, "").replace(/\.$/, "").trim();
}

/** The name before the colon, where one linter bundles many checks: `G304: ...`, `ifElseChain: ...`. */
export function splitCheck(message: string): { check?: string; text: string } {
  const [, check, text] = /^([a-z][\w-]*|[A-Z]{1,3}\d+): (\S+ .+)/.exec(message) ?? [];
  return { check, text: text ?? message };
}

/** Whether two messages are one sentence with other names in it. */
export function isSameMessage(a: string, b: string): boolean {
  const plain = (message: string) =>
    messageWords(message).filter((word) => /^[A-Za-z][a-z]*[,:.]?$/.test(word));
  const [left, right] = [plain(a), plain(b)];
  return left.filter((word) => right.includes(word)).length * 2 > Math.max(left.length, right.length);
}

/** What the words share up to a separator, with a gap for the rest: `tmp/clones/…`. Undefined if nothing. */
export function sharedStart(words: readonly string[]): string | undefined {
  const [first = ""] = words;
  const differs = [...first].findIndex((_, at) => words.some((word) => word[at] !== first[at]));
  if (differs < 0) return first;
  const start = /^.*\w{2}.*(?:\/|::)/.exec(first.slice(0, differs))?.[0];
  return start && start + GAP + (/^["'`]/.exec(start)?.[0] ?? "");
}

/** The first message, with a gap for each word that most of the others do not share. */
export function commonTemplate(messages: readonly string[]): string {
  const all = messages.map(messageWords);
  const isShared = (word: string) => {
    const share = all.filter((words) => words.includes(word)).length / all.length;
    return share === 1 || (share > 0.6 && /^[A-Za-z][a-z]*$/.test(word));
  };
  const words = (all[0] ?? []).map((word, at) =>
    isShared(word) && word !== `\`${GAP}\``
      ? word
      : word.includes("/") && sharedStart(all.map((words) => words[at] ?? "")) ||
        GAP + (/[,;]$/.exec(word) ?? "")
  );
  return words.join(" ").replace(/(?<!\S)…(?:,? …)+/g, GAP);
}

/** Whether the message has the template's words in order, whatever stands in the gaps. */
export function fitsTemplate(message: string, template: string): boolean {
  const text = message.replaceAll('"', "'");
  let at = 0;
  return template.replaceAll('"', "'").split(/`…`|…["'`]?/).every((piece) => {
    const found = text.indexOf(piece.trim(), at);
    at = found + piece.trim().length;
    return found >= 0;
  });
}
