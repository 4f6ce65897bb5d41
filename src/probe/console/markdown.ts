// Builds elements from marked's tokens, never from HTML. What has no case here is shown as it was written:
// raw HTML, images and link definitions, so that a reviewer sees all that an agent would read.
import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { type Child, h } from "./dom.ts";

const parser = new Marked({ tokenizer: { def: () => undefined } });

/** A model that read an alert chose the address, so the address itself is what is shown and clicked. */
function renderLink({ raw, href, title, text, tokens }: Tokens.Link): Child {
  if (title || !/^https?:\/\/[!-~]+$/i.test(href)) return raw;
  const anchor = h("a", { href, rel: "noreferrer", target: "_blank" }, href);
  return text === href ? anchor : [renderAll(tokens), " (", anchor, ")"];
}

function renderTable({ raw, header, rows }: Tokens.Table): Child {
  // marked drops the cells of a row that is longer than the header.
  const kept = [header, ...rows].flat().map(({ text }) => text).join("");
  const length = (text: string) => text.replace(/[\s|:\\-]/g, "").length;
  if (length(kept) < length(raw)) return h("pre", raw);
  const row = (tag: string, cells: Tokens.TableCell[]) =>
    h("tr", cells.map(({ tokens }) => h(tag, renderAll(tokens))));
  return h("div.scroll", h("table", row("th", header), rows.map((cells) => row("td", cells))));
}

function render(token: MarkedToken): Child {
  switch (token.type) {
    case "space":
      return undefined;
    case "heading":
      return h(`h${Math.min(token.depth + 1, 4)}`, renderAll(token.tokens));
    case "paragraph":
      return h("p", renderAll(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
      return h(token.type, renderAll(token.tokens));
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
    case "html":
      return token.type === "html" && !token.block ? token.raw : h("p", token.raw);
    default:
      return token.raw;
  }
}

const renderAll = (tokens: Token[]): Child => (tokens as MarkedToken[]).map(render);

/** `hide` names a kind of fenced block that the page shows in another way. The first one is left out. */
export function markdown(text: string, hide?: string): HTMLElement {
  try {
    const tokens = parser.lexer(text);
    const hidden = hide &&
      tokens.find((token) => token.type === "code" && token.lang?.toLowerCase() === hide);
    return h("div.prose", renderAll(tokens.filter((token) => token !== hidden)));
  } catch {
    // Nested too deeply for the stack.
    return h("pre", text);
  }
}
