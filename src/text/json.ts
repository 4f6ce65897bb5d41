// Adds and removes one member of a JSON object or list, such that removing undoes adding byte for byte.
// jsonc-parser's own `modify` reformats the lines around an edit.
import { createScanner, type Node } from "jsonc-parser";
import { detectLineEnd } from "./editable.ts";

const end = (node: Node) => node.offset + node.length;

export function splice(text: string, from: number, to: number, insert = ""): string {
  return text.slice(0, from) + insert + text.slice(to);
}

/** The text between a container's brackets. */
export function innerText(text: string, container: Node): string {
  return text.slice(container.offset + 1, end(container) - 1);
}

export function withInnerText(text: string, container: Node, inner: string): string {
  return splice(text, container.offset + 1, end(container) - 1, inner);
}

/** The offset of the comma that follows a member, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(end(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function spaceStart(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))![0];
}

const hasBreak = (text: string) => /[\r\n]/.test(text);

/** Appends a value, with its key if the container is an object, in the style of its neighbours. */
export function addMember(text: string, container: Node, key: string | undefined, value: unknown): string {
  const last = container.children?.at(-1);
  const close = end(container) - 1;
  const at = spaceStart(text, close);
  const eol = detectLineEnd(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const siblings = last ? container : container.parent?.parent;
  const inline = siblings !== undefined && !hasBreak(innerText(text, siblings));
  const ownLine = last && hasBreak(text.slice(container.offset, last.offset));
  const indent = ownLine
    ? indentAt(text, container.children![0]!.offset) || indentAt(text, last.offset)
    : outer + unit;

  const label = key === undefined ? "" : `${JSON.stringify(key)}:${inline ? "" : " "}`;
  const member = inline
    ? label + JSON.stringify(value)
    : eol + indent + label + JSON.stringify(value, null, unit).replaceAll("\n", eol + indent);
  if (!last) return splice(text, at, close, inline ? member : member + eol + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), end(last), end(last), ",");
}

/** Removes a property or an item, with the space before it and one comma. */
export function removeMember(text: string, member: Node): string {
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const comma = own ?? (previous && commaAfter(text, previous));
  const tight = spaceStart(text, member.offset);
  const gap = text.slice(previous ? end(previous) : member.parent!.offset + 1, tight);
  const afterLineComment = gap.replace(/\/\*[^]*?\*\/|\/\/.*[\r\n]/g, "").includes("//");
  // What follows on the member's line must not move up into that comment.
  const from = afterLineComment && !/^[ \t]*,?[ \t]*[\r\n]/.test(text.slice(end(member)))
    ? member.offset
    : tight;
  if (own !== undefined) return splice(splice(text, own, own + 1), from, end(member));
  const rest = splice(text, from, end(member));
  return comma === undefined ? rest : splice(rest, comma, comma + 1);
}
