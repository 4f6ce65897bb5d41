import { basename, join, relative } from "pathe";
import type { System } from "../store/system.ts";
import { collapse, compareText } from "../text/strings.ts";
import { type Listing, markdownFiles, readDocuments } from "./documents.ts";
import { type Fields, type Frontmatter, listField, splitList, textField } from "../text/frontmatter.ts";
import { firstHeading } from "../text/markdown.ts";

/** When a rule applies. With neither `always` nor globs, a reader decides by its description. */
export interface RuleScope {
  always: boolean;
  /** Relative to the project. Empty for a rule that always applies. */
  globs: string[];
  /** Patterns that no client would read as they were meant. */
  unusable: string[];
}

export interface Rule extends Frontmatter, RuleScope {
  /** The path below the root, such as `rules/go.mdc`. */
  id: string;
  /** From the frontmatter, else the first heading, else the file's name. Not yet made inert. */
  description: string;
  path: string;
}

/** Each client has its own word for them. */
const GLOB_KEYS = ["globs", "paths", "applyTo", "fileMatchPattern"];

/** Clients take `!x` for "all but x" or ignore it, and some end the frontmatter at any `---`. */
const UNUSABLE = /^!|---|[\p{C}\u2028\u2029]/u;

/** A space parts two patterns only between wildcards: `my docs/**` is one. */
function splitGlobs(item: string): string[] {
  return splitList(item.trim().replaceAll("\n", ",")).flatMap((text) => {
    const glob = collapse(text).replace(/ ?, ?/g, ",");
    return glob.split(" ").every((word) => word.includes("*")) ? glob.split(" ") : glob;
  });
}

/** Some clients match nothing with `./api`, `/api`, `api/` or a Windows path. */
function normalizeGlob(glob: string): string {
  return glob.replace(/\\(?![[\](){}])/g, "/").replace(/^(\.?\/)+/, "").replace(/\/$/, "/**");
}

export function readRuleScope(fields: Fields): RuleScope {
  const mode = textField(fields, "trigger") ?? textField(fields, "inclusion") ?? "";
  const written = /^(manual|model_decision|auto)$/i.test(mode)
    ? []
    : GLOB_KEYS.flatMap((key) => listField(fields, key)).flatMap(splitGlobs);
  const globs = [...new Set(written.map(normalizeGlob))].filter((glob) => !/^(null|~|)$/i.test(glob));
  const always = /^(true|yes|on)$/i.test(textField(fields, "alwaysApply") ?? "") ||
    /^always(_on)?$/i.test(mode) || globs.includes("**");
  return {
    always,
    globs: always ? [] : globs.filter((glob) => !UNUSABLE.test(glob)),
    unusable: globs.filter((glob) => UNUSABLE.test(glob)),
  };
}

/** The rules in a folder, sorted by path. Their ids are relative to `root`. */
export function listRules(
  system: System,
  root: string,
  folder = "rules",
  isWanted = (_path: string) => true,
): Listing<Rule> {
  const paths = markdownFiles(system, join(root, folder)).filter(isWanted).sort(compareText);
  return readDocuments(system, paths, (path, document) => ({
    ...document,
    ...readRuleScope(document.fields),
    id: relative(root, path),
    description: textField(document.fields, "description") ?? firstHeading(document.body) ?? basename(path),
    path,
  }));
}
