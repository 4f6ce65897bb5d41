import { basename, join } from "pathe";
import type { System } from "../store/system.ts";
import { type Fields, type Frontmatter, listField, textField } from "../text/frontmatter.ts";
import { type Listing, markdownFiles, readDocuments } from "./documents.ts";

export interface Agent extends Frontmatter {
  /** The file's name without `.md` or `.agent.md`. */
  id: string;
  /** From the frontmatter, else the id. */
  name: string;
  description: string;
  /** Empty if the definition names none. */
  tools: string[];
  path: string;
}

/** Tools are listed with commas or spaces. A space in `Bash(git log:*)` belongs to its tool. */
export function toolsField(fields: Fields, key: string): string[] {
  return listField(fields, key).flatMap((item) =>
    item.match(/[^\s,;，、()"'`]+(?: ?\((?:[^()]|\([^()]*\))*\)?)?/g) ?? []
  )
    .filter((tool) => tool !== "-");
}

/** The agent definitions of a scope's root, read leniently. `keryx agents verify` judges them. */
export function listAgents(system: System, root: string): Listing<Agent> {
  return readDocuments(system, markdownFiles(system, join(root, "agents")), (path, document) => {
    const id = basename(path).replace(/(\.agent)?\.mdc?$/i, "");
    return {
      ...document,
      id,
      name: textField(document.fields, "name") ?? id,
      description: textField(document.fields, "description") ?? "",
      tools: toolsField(document.fields, "tools"),
      path,
    };
  });
}
