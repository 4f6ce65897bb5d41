import { parseDocument } from "yaml";
import { parseFrontmatter, setField } from "../../text/frontmatter.ts";

function isYaml(text: string): boolean {
  return parseDocument(text, { logLevel: "silent" }).errors.length === 0;
}

/** keryx reads `description: Use when: ...`, but a client may not. Valid frontmatter keeps its bytes. */
export function strictFrontmatter(text: string): string {
  const { present, fields, body } = parseFrontmatter(text);
  if (!present) return text;
  let strict = text.trimStart();
  const head = strict.slice(0, strict.length - body.length).replace(/(---|\.\.\.)\s*$/, "");
  if (isYaml(head)) return strict;
  for (const [key, value] of Object.entries(fields)) {
    // A plain word may be a boolean or a number, which quotes would turn into text.
    if (typeof value === "string" && !/^[\w.-]*$/.test(value)) strict = setField(strict, key, value);
  }
  return strict;
}
