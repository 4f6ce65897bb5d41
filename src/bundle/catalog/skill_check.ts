// How a catalog's SKILL.md is judged, whether the skill is copied or recorded by reference.
import { findFault } from "../../knowledge/documents.ts";
import { MAX_DESCRIPTION } from "../../knowledge/skills.ts";
import { parseFrontmatter, textField } from "../../text/frontmatter.ts";

const NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;

export interface SkillCheck {
  /** From the frontmatter where that is a valid name, and else the folder's. */
  name: string;
  description: string;
  /** Why the file does not say what the skill is for. */
  fault?: string;
  warnings: string[];
}

export function checkSkill(folder: string, text: string): SkillCheck {
  const { present, fields, overLimit } = parseFrontmatter(text);
  const [name, description = ""] = [textField(fields, "name"), textField(fields, "description")];
  const isValid = name !== undefined && NAME.test(name);
  const nameFault = name
    ? `its name ${JSON.stringify(name.slice(0, 80))} is not kebab-case of at most 64 characters`
    : "it has no name";
  const warnings = [
    present && !overLimit && !isValid && `${nameFault}, so its folder's name is used`,
    description.length > MAX_DESCRIPTION &&
    `its description is over ${MAX_DESCRIPTION} characters, which clients may cut`,
  ];
  return {
    name: isValid ? name : folder,
    description,
    fault: findFault(text, overLimit)?.cause ??
      (!present ? "it has no frontmatter" : description ? undefined : "it has no description"),
    warnings: warnings.filter((warning) => typeof warning === "string"),
  };
}
