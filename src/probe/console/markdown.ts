// Builds elements from marked's tokens, never from HTML. What has no case here is shown as it was written:
// raw HTML, images and link definitions, so that a reviewer sees all that an agent would read.
import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { type Child, h } from "./dom.ts";

const createParser = (breaks: boolean) => new Marked({ breaks, tokenizer: { def: () => undefined } });
const PARSERS = { wrapped: createParser(false), breaks: createParser(true) };

/** A model that read an alert chose the address, so the address itself is what is shown and clicked. */
function renderLink({ raw, href, title, text, tokens }: Tokens.Link): Child {
  if (title || !/^https?:\/\/[!-~]+$/i.test(href)) return raw;
  const anchor = h("a", { href, rel: "noreferrer", target: "_blank" }, href);
  return text === href ? anchor : [renderAll(tokens), " (", anchor, ")"];
}

/** Markdown ends a cell at a pipe even inside a code span, where a model means a pipeline or a LogQL filter. */
function escapeCodePipes(table: Tokens.Table): Tokens.Table {
  const escaped = table.raw.replace(/`[^`\n]+`/g, (span) => span.replace(/\\?\|/g, "\\|"));
  const [again, ...rest] = escaped === table.raw ? [] : PARSERS.wrapped.lexer(escaped.trim());
  return again?.type === "table" && rest.length === 0 ? again as Tokens.Table : table;
}

function renderTable(table: Tokens.Table): Child {
  const { raw } = table;
  const { header, rows } = escapeCodePipes(table);
  // marked drops the cells of a row that is longer than the header.
  const kept = [header, ...rows].flat().map(({ text }) => text).join("");
  const length = (text: string) => text.replace(/[\s|:\\-]/g, "").length;
  if (length(kept) < length(raw)) return h("pre", raw);
  const row = (tag: string, cells: Tokens.TableCell[]) =>
    h("tr", cells.map(({ tokens, align }) => h(`${tag}.${align ?? ""}`, renderAll(tokens))));
  return h("div.scroll", h("table", row("th", header), rows.map((cells) => row("td", cells))));
}

/** In `/var/*.log /tmp/*.gz`, `2*3*4`, `{__name__="up"}`, `__init__` and `~5 to 9~`, the marks are part of what is said. */
function isLiteral({ type, raw }: Token, before = "", after = ""): boolean {
  if (type === "del") return !raw.startsWith("~~");
  if (/^__\w+__$/.test(raw)) return true;
  const isInsideWord = before !== "/" && (type === "em" ? /[\w/.={]$/ : /[\d/{]$/).test(before);
  return isInsideWord || (raw.startsWith("_") && /^(!?=|\.\w)/.test(after));
}

function render(token: MarkedToken, at: number, siblings: readonly Token[]): Child {
  switch (token.type) {
    case "heading":
      return h(`h${Math.min(token.depth + 1, 4)}`, renderAll(token.tokens));
    case "paragraph":
      return h("p", renderAll(token.tokens));
    case "blockquote":
      return h("blockquote", renderAll(token.tokens));
    case "strong":
    case "em":
    case "del":
      return isLiteral(token, siblings[at - 1]?.raw, siblings[at + 1]?.raw)
        ? token.raw
        : h(token.type, renderAll(token.tokens));
    case "br":
      return h("br");
    case "escape":
      // These two are far more often part of a pattern or a path.
      return ".\\".includes(token.text) ? token.raw : token.text;
    case "list":
      return h(
        token.ordered ? "ol" : "ul",
        { start: token.start },
        token.items.map(({ tokens }) => h("li", renderAll(tokens))),
      );
    case "code":
      return h("pre", token.text);
    case "codespan":
      return h("code", token.text);
    case "table":
      return renderTable(token);
    case "link":
      return renderLink(token);
    case "text":
      return token.tokens ? renderAll(token.tokens) : token.raw;
    case "hr":
      return h("hr");
    case "html":
      // The only way to break a line in a table's cell.
      if (!token.block && /^<br ?\/?>$/i.test(token.raw)) return h("br");
      return token.block ? h("p.verbatim", token.raw) : token.raw;
    default:
      return token.raw;
  }
}

/** Models indent the bullets below `1.` by two spaces, which is one too few for Markdown to nest them. */
function nestIndentedLists(tokens: MarkedToken[]): MarkedToken[] {
  const nested: MarkedToken[] = [];
  for (const token of tokens.filter(({ type }) => type !== "space")) {
    const previous = nested.at(-1);
    const isBelow = token.type === "list" && previous?.type === "list" &&
      token.raw.search(/\S/) > previous.raw.search(/\S/);
    if (isBelow) previous.items.at(-1)!.tokens.push(token);
    else nested.push(token);
  }
  return nested;
}

const renderAll = (tokens: Token[]): Child => nestIndentedLists(tokens as MarkedToken[]).map(render);

interface Options {
  /** Keeps each line end. A model does not wrap its lines, as a person who writes a file may. */
  breaks?: boolean;
  /** A kind of fenced block that the page shows in another way. The first one is left out. */
  hide?: string;
}

export function markdown(text: string, { breaks, hide }: Options = {}): HTMLElement {
  try {
    const tokens = PARSERS[breaks ? "breaks" : "wrapped"].lexer(text);
    const hidden = hide &&
      tokens.find((token) => token.type === "code" && token.lang?.toLowerCase() === hide);
    return h("div.prose", renderAll(tokens.filter((token) => token !== hidden)));
  } catch {
    // Nested too deeply for the stack.
    return h("pre", text);
  }
}
