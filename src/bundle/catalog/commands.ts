// A plugin's commands, as skills.
import { basename } from "pathe";
import { parseFrontmatter, setField, textField } from "../../text/frontmatter.ts";
import { parseHeading, proseLines, slugify } from "../../text/markdown.ts";
import { asObject, encode, oneLine } from "../../text/strings.ts";
import { type CatalogFile, inMemory, isUnder, joinInside, readText } from "./files.ts";
import { declaredPaths, type Plugin } from "./plugins.ts";

export interface PluginCommand {
  plugin: Plugin;
  /** From its path below the folder of commands: `git/commit.md` is `git-commit`. */
  name: string;
  /** Its file, or the manifest that holds its text. */
  source: string;
  text: string;
  description?: string;
}

const toName = (text: string) => slugify(text.replace(/\.md$/i, ""), 64);

/** A manifest may give commands as a map from a name to a file or a text. */
function findMapped(plugin: Plugin, files: readonly CatalogFile[]): PluginCommand[] {
  return plugin.declarations.flatMap(({ path, fields: { commands } }) =>
    Object.entries(asObject(commands)).flatMap(([name, given]) => {
      const { source, content, description } = asObject(given);
      const file = files.find(({ path }) =>
        typeof source === "string" && path === joinInside(plugin.root, source)
      );
      return {
        plugin,
        name: toName(name),
        source: file?.path ?? path,
        text: file ? readText(file) : typeof content === "string" ? content : "",
        description: typeof description === "string" ? description : undefined,
      };
    })
  );
}

/** `documents` are the plugin's Markdown files. What its manifest declares replaces the default folder. */
export function findCommands(
  plugin: Plugin,
  documents: readonly CatalogFile[],
  folder: string,
): PluginCommand[] {
  const mapped = findMapped(plugin, documents);
  const declared = declaredPaths(plugin, "commands");
  const places = mapped.length + declared.length > 0 ? declared : [joinInside(plugin.root, folder)];
  const listed = documents.flatMap((file) => {
    const place = places.find((place) => isUnder(place, file.path));
    if (place === undefined || !/\.md$/i.test(file.path)) return [];
    const name = toName(file.path.slice(place.length) || basename(place));
    return { plugin, name, source: file.path, text: readText(file) };
  });
  return [...mapped, ...listed].filter(({ name, text }) => name && text.trim());
}

/** Its text with the name and description that a skill needs. Without a description, its first line is one. */
export function commandAsSkill({ text, description }: PluginCommand, name: string): CatalogFile[] {
  const { fields, body } = parseFrontmatter(text);
  const first = () => proseLines(body).find(({ text }) => text.trim())?.text ?? name;
  const described = !description && textField(fields, "description")
    ? text
    : setField(text, "description", description ?? oneLine(parseHeading(first())?.title ?? first(), 200));
  return inMemory([{ path: `skills/${name}/SKILL.md`, bytes: encode(setField(described, "name", name)) }]);
}
