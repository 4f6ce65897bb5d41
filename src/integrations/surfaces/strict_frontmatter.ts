import { isMap, parseDocument } from "yaml";
import { parseFrontmatter, setField } from "../../text/frontmatter.ts";

/** Valid YAML may still have more keys than were meant: the `user:` lines of a description. */
function isYaml(text: string, keyCount: number): boolean {
  // The parser's own check for repeated keys takes quadratic time.
  const { errors, contents } = parseDocument(text, { logLevel: "silent", uniqueKeys: false });
  const keys = isMap(contents) ? contents.items.map(({ key }) => String(key)) : [];
  return errors.length === 0 && keys.length <= keyCount;
}

/** keryx reads `description: Use when: ...`, but a client may not. Valid frontmatter keeps its bytes. */
export function strictFrontmatter(text: string): string {
  const { present, fields, body } = parseFrontmatter(text);
  if (!present) return text;
  let strict = text.trimStart();
  const head = strict.slice(0, strict.length - body.length).replace(/(---|\.\.\.)\s*$/, "");
  if (isYaml(head, Object.keys(fields).length)) return strict;
  for (const [key, value] of Object.entries(fields)) {
    // A plain word may be a boolean or a number, which quotes would turn into text.
    if (typeof value === "string" && !/^[\w.-]*$/.test(value)) strict = setField(strict, key, value);
  }
  return strict;
}
