import { basename, join, relative } from "pathe";
import type { System } from "../store/system.ts";
import { compareText } from "../text/strings.ts";
import { type Listing, markdownFiles, readDocuments } from "./documents.ts";
import { type Frontmatter, listField, textField } from "../text/frontmatter.ts";
import { firstHeading } from "../text/markdown.ts";

export interface Rule extends Frontmatter {
  /** The path below the root, such as `rules/go.mdc`. */
  id: string;
  /** From the frontmatter, else the first heading, else the file's name. Not yet made inert. */
  description: string;
  globs: string[];
  path: string;
}

/** The rules of a project's `.metaproject`, sorted by path. */
export function listRules(system: System, root: string): Listing<Rule> {
  const paths = markdownFiles(system, join(root, "rules")).sort(compareText);
  return readDocuments(system, paths, (path, document) => ({
    ...document,
    id: relative(root, path),
    description: textField(document.fields, "description") ?? firstHeading(document.body) ?? basename(path),
    globs: listField(document.fields, "globs"),
    path,
  }));
}
