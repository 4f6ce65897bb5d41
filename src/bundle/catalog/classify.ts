// Whether a file outside every skill is an agent or a rule, and where it goes in the store.
import { basename } from "pathe";
import { field, parseFrontmatter, textField } from "../../text/frontmatter.ts";
import type { Kind } from "../places.ts";
import { type CatalogFile, readText } from "./files.ts";

export interface Place {
  kind: Kind;
  /** In the store: `skills/deploy`, `rules/naming.md`. */
  path: string;
}

/** Not a README, and not a hidden file. */
export function isMarkdown({ path, kind }: CatalogFile): boolean {
  return kind !== "directory" && /^(?!\.|readme\.md$).*\.mdc?$/is.test(basename(path));
}

/** By the nearest folder named `skills`, `agents` or `rules`, or by the file's ending. */
export function placeByPath(catalog: string, file: CatalogFile): Place | undefined {
  const names = [catalog, ...file.path.split("/")];
  const name = names.pop()!;
  const nearest = (pattern: RegExp) => names.findLastIndex((folder) => pattern.test(folder));
  const at = nearest(/^(skills|agents|rules)$/i);
  const kindFolder = names[at]?.toLowerCase();
  const rule = (from: number): Place => (
    { kind: "rule", path: ["rules", ...from < 0 ? [] : names.slice(from + 1), name].join("/") }
  );
  if (file.kind === "symlink" && kindFolder === "skills") return { kind: "skill", path: `skills/${name}` };
  if (!isMarkdown(file)) return undefined;
  if (kindFolder === "rules") return rule(at);
  if (/\.instructions\.md$/i.test(name)) return rule(kindFolder ? -1 : names.indexOf("instructions"));
  if (/\.mdc$/i.test(name)) return rule(-1);
  return kindFolder === "agents" || /\.agent\.md$/i.test(name)
    ? { kind: "agent", path: `agents/${name}` }
    : undefined;
}

/** A page of documentation may have a name and a description too, so below the top it takes one more sign. */
export function placeByFrontmatter(file: CatalogFile): Place | undefined {
  const name = basename(file.path);
  if (/(^|\/)(\.|commands\/)|\.(prompt|chatmode)\.md$/i.test(file.path)) return undefined;
  const { fields } = parseFrontmatter(readText(file));
  const has = (...keys: string[]) => keys.some((key) => field(fields, key) !== undefined);
  const isAtTop = name === file.path;
  if (has("globs", "alwaysApply", "applyTo", "fileMatchPattern", "inclusion") || (isAtTop && has("paths"))) {
    return { kind: "rule", path: `rules/${name}` };
  }
  const isAgent = isAtTop
    ? has("name", "tools", "model")
    : has("name") && (has("tools", "model") || `${textField(fields, "name")}.md` === name);
  return isAgent && has("description") ? { kind: "agent", path: `agents/${name}` } : undefined;
}
