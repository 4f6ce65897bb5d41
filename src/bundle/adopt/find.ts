// Finds the skills, agents and rules in a folder, however it is laid out.
import { basename } from "pathe";
import type { Entry } from "../../store/entry.ts";
import type { System, WalkedEntry } from "../../store/system.ts";
import { isJunkFile, reservedPathProblem } from "../format/paths.ts";
import type { Kind } from "../places.ts";

/** A skill with all its files, an agent or a rule. */
export interface Unit {
  kind: Kind;
  /** Where it goes in the store: `skills/deploy`, `rules/naming.md`. */
  path: string;
  /** Where it is now. */
  source: string;
  /** Each with its path in the store. A linked folder is one entry. */
  files: WalkedEntry[];
}

type Shelf = "skills" | "agents" | "rules";

function skillAt(system: System, dir: string, name: string): Unit {
  const path = `skills/${name}`;
  const isEntered = (entry: WalkedEntry) => !reservedPathProblem(`${path}/${entry.path}`);
  const files = [...system.walk(dir, isEntered)]
    .filter((entry) => !isJunkFile(entry.path) && (entry.kind !== "directory" || !isEntered(entry)))
    .map((entry) => ({ ...entry, path: `${path}/${entry.path}` }));
  return { kind: "skill", path, source: dir, files };
}

/** `below` is the file's path under the nearest folder named `agents` or `rules`. */
function classifyEntry(
  { name, kind }: Entry,
  shelf: Shelf | undefined,
  below: string,
): [Kind, string] | undefined {
  if (kind === "symlink" && shelf === "skills") return ["skill", `skills/${name}`];
  if (/^(\.|readme\.md$)/i.test(name) || !/\.mdc?$/i.test(name)) return undefined;
  if (/\.mdc$/i.test(name)) return ["rule", `rules/${shelf === "rules" ? below : name}`];
  if (shelf === "rules") return ["rule", `rules/${below}`];
  return shelf === "agents" || /\.agent\.md$/i.test(name) ? ["agent", `agents/${name}`] : undefined;
}

/**
 * A folder with a SKILL.md is a skill, at any depth. Other Markdown files are agents or rules by the
 * folder that they are under, or by the endings `.agent.md` and `.mdc`.
 */
export function* findUnits(
  system: System,
  dir: string,
  above?: { shelf: Shelf; prefix: string },
): Generator<Unit> {
  const name = basename(dir);
  const entries = [...system.walk(dir, () => false)];
  if (entries.some((entry) => entry.kind !== "directory" && isSkillFile(entry.name))) {
    return yield skillAt(system, dir, name);
  }
  const own = /^(skills|agents|rules)$/i.test(name) ? name.toLowerCase() as Shelf : undefined;
  const place = own ? { shelf: own, prefix: "" } : above && { ...above, prefix: `${above.prefix}${name}/` };
  for (const entry of entries) {
    const source = `${dir}/${entry.name}`;
    if (entry.kind === "directory") {
      if (!/^(\.git|\.metaproject|\.keryx|node_modules|__MACOSX)$/.test(entry.name)) {
        yield* findUnits(system, source, place);
      }
      continue;
    }
    const [kind, path] = classifyEntry(entry, place?.shelf, (place?.prefix ?? "") + entry.name) ?? [];
    if (kind && path) yield { kind, path, source, files: [{ ...entry, path }] };
  }
}

function isSkillFile(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}
