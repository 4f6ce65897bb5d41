import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import { Refusal } from "../refusal.ts";
import { detectLineEnd } from "../text/editable.ts";
import { addMember, innerText, removeMember, splice, withInnerText } from "../text/json.ts";
import { parseLooseJson } from "./config.ts";

export type Keys = readonly (string | number)[];

export function invalidSettings(name: string, cause: string): Refusal {
  return new Refusal(
    "settings-invalid",
    `${name} cannot be edited: ${cause}`,
    "Fix the file, then try again. keryx has not changed it.",
    name,
  );
}

/**
 * JSON settings that a person owns, edited in place. Objects and lists are made as needed and go when they are empty
 * again, unless they were there before: `blanks` remembers those, and what stood in them.
 */
export class Settings {
  private readonly mark: string;
  private body: string;
  /** A check of a client's hooks reads many values of one text. */
  private parsed?: { body: string; tree: Node | undefined };

  constructor(text: string, private readonly name: string, readonly blanks: Record<string, string> = {}) {
    this.mark = text.startsWith("\ufeff") ? "\ufeff" : "";
    this.body = text.slice(this.mark.length);
    const { error } = parseLooseJson(this.body);
    if (error) throw invalidSettings(name, error);
  }

  get text(): string {
    return this.mark + this.body;
  }

  get(keys: Keys): unknown {
    const node = this.node(keys);
    return node && getNodeValue(node);
  }

  /** Sets a property. An equal value keeps its layout. */
  set(keys: Keys, value: unknown): void {
    const node = this.node(keys);
    if (!node) return this.add(keys.slice(0, -1), String(keys.at(-1)), value);
    const json = JSON.stringify(value);
    if (JSON.stringify(getNodeValue(node)) === json) return;
    this.body = splice(this.body, node.offset, node.offset + node.length, json);
  }

  append(keys: Keys, value: unknown): void {
    this.add(keys, undefined, value);
  }

  remove(keys: Keys): void {
    const node = this.node(keys);
    if (!node) return;
    if (keys.length === 0) {
      const stop = node.offset + node.length;
      this.body = this.body.slice(0, node.offset) + this.body.slice(stop).replace(/^(\r\n|\n|\r)/, "");
      return;
    }
    this.body = removeMember(this.body, node.parent!.type === "property" ? node.parent! : node);
    const above = keys.slice(0, -1);
    const container = this.node(above)!;
    if (container.children?.length) return;
    const blank = this.blanks[JSON.stringify(above)];
    delete this.blanks[JSON.stringify(above)];
    const inner = innerText(this.body, container).trimEnd();
    if (blank !== undefined && blank.trimEnd() === inner) {
      this.body = withInnerText(this.body, container, blank);
    } else if (inner === "") this.remove(above);
  }

  private add(keys: Keys, key: string | undefined, value: unknown): void {
    const container = this.node(keys);
    const whole = key === undefined ? [value] : { [key]: value };
    if (!container && keys.length > 0) return this.set(keys, whole);
    if (!container) {
      const eol = detectLineEnd(this.body);
      // Before any comment, since one on a last line without an end would swallow it.
      this.body = JSON.stringify(whole, null, 2).replaceAll("\n", eol) + eol + this.body;
      return;
    }
    if (container.type !== (key === undefined ? "array" : "object")) {
      const what = keys.join(".") || "the top level";
      throw invalidSettings(this.name, `${what} is not ${key === undefined ? "a list" : "an object"}`);
    }
    if (!container.children?.length) this.blanks[JSON.stringify(keys)] = innerText(this.body, container);
    this.body = addMember(this.body, container, key, value);
  }

  private node(keys: Keys): Node | undefined {
    const { body } = this;
    if (this.parsed?.body !== body) {
      this.parsed = {
        body,
        tree: parseTree(body, [], { allowTrailingComma: true, allowEmptyContent: true }),
      };
    }
    let node = this.parsed.tree;
    for (const key of keys) {
      if (typeof key === "number") node = node?.type === "array" ? node.children?.[key] : undefined;
      else if (node?.type !== "object") return undefined;
      // Of a key given twice, clients read the last.
      else node = node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
    }
    return node;
  }
}
