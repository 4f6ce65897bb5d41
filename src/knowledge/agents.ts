import { basename, join } from "pathe";
import type { System } from "../store/system.ts";
import { type Frontmatter, textField, toolsField } from "../text/frontmatter.ts";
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
