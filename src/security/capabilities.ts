// What a skill, agent or rule can do, as facts that judge nothing: a person decides whether they fit its job.
import { parseFrontmatter, toolsField } from "../text/frontmatter.ts";
import { compareText, decode } from "../text/strings.ts";
import { isProgramOrArchive, readableTexts } from "./audit/binary.ts";
import { classifyFile } from "./audit/kinds.ts";
import { definedFunctions, findCommands } from "./capabilities/commands.ts";
import { undisguise } from "./capabilities/disguises.ts";
import { findHosts } from "./capabilities/hosts.ts";
import { findPaths } from "./capabilities/paths.ts";

export const CAPABILITY_KINDS = ["hosts", "programs", "paths", "scripts", "tools"] as const;
export type CapabilityKind = typeof CAPABILITY_KINDS[number];

/** Every list is sorted. */
export interface Capabilities extends Record<CapabilityKind, string[]> {
  /** A skill's folder, or any other file. */
  item: string;
  /** Those of the hosts, programs and paths that stand in encoded, invisible or defanged text. */
  hidden: string[];
}

interface ItemFile {
  path: string;
  bytes: Uint8Array;
  executable?: boolean;
}

type Fact = readonly [kind: CapabilityKind | "hidden", value: string];

const asFacts = (kind: Fact[0], values: readonly string[]) => values.map((value): Fact => [kind, value]);

function textFacts(text: string, path: string): Fact[] {
  const commands = findCommands(text, path);
  return [
    ...asFacts("hosts", findHosts(text, commands)),
    ...asFacts("programs", commands.map(({ program }) => program)),
    ...asFacts("paths", findPaths(text, commands)),
  ];
}

function fileFacts({ path, bytes, executable }: ItemFile, item: string): Fact[] {
  const texts = readableTexts(path, bytes);
  const kind = classifyFile(path, decode(bytes.subarray(0, 8)));
  const plain = texts.flatMap((text) => textFacts(text, path));
  const seen = new Set(plain.map(([, value]) => value));
  const hidden = texts.flatMap((text) => undisguise(text, path))
    .flatMap(({ text, path }) => textFacts(text, path)).filter(([, value]) => !seen.has(value));
  const { fields } = parseFrontmatter(/\.mdc?$/i.test(path) ? texts[0]! : "");
  const toolKeys = ["allowed-tools", "allowedTools", "allowed_tools", ...kind === "agent" ? ["tools"] : []];
  const runs = executable || (kind === "script" && !path.endsWith("package.json")) ||
    isProgramOrArchive(path, bytes);
  return [
    ...plain,
    ...hidden,
    ...asFacts("hidden", hidden.map(([, value]) => value)),
    ...asFacts("scripts", runs ? [path.slice(item.length + 1) || path] : []),
    ...asFacts("tools", toolKeys.flatMap((key) => toolsField(fields, key))),
  ];
}

/** What one shell script defines for the others. Only names with an underscore, so that `curl() {}` hides no curl. */
function libraryFunctions(files: readonly ItemFile[]): Set<string> {
  return new Set(
    files.filter(({ path }) => /\.(?:ba)?sh$/.test(path))
      .flatMap(({ bytes }) => definedFunctions(decode(bytes))).filter((name) => name.includes("_")),
  );
}

function toCapabilities(item: string, values: (kind: Fact[0]) => readonly string[]): Capabilities[] {
  const lists = [...CAPABILITY_KINDS, "hidden" as const]
    .map((kind) => [kind, [...new Set(values(kind))].sort(compareText)] as const);
  if (lists.every(([, list]) => list.length === 0)) return [];
  return [{ item, ...Object.fromEntries(lists) } as Capabilities];
}

/** One row for each item that has any fact. A file belongs to the outermost folder above it with a SKILL.md. */
export function listCapabilities(files: readonly ItemFile[]): Capabilities[] {
  const skills = new Set(files.flatMap(({ path }) => /^(.*)\/skill\.md$/i.exec(path)?.[1] ?? []));
  const findItem = ({ path }: ItemFile) =>
    Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index)).find((it) => skills.has(it)) ??
      path;
  return [...Map.groupBy(files, findItem)].sort(([a], [b]) => compareText(a, b)).flatMap(([item, own]) => {
    const functions = libraryFunctions(own);
    const found = own.flatMap((file) => fileFacts(file, item))
      .filter(([kind, value]) => kind !== "programs" || !functions.has(value));
    const facts = Map.groupBy(found, ([kind]) => kind);
    return toCapabilities(item, (kind) => facts.get(kind)?.map(([, value]) => value) ?? []);
  });
}

/** What each item can do that it could not before. Of a new item, that is everything. */
export function newCapabilities(
  before: readonly Capabilities[],
  after: readonly Capabilities[],
): Capabilities[] {
  const earlier = new Map(before.map((row) => [row.item, row]));
  return after.flatMap((row) =>
    toCapabilities(row.item, (kind) => {
      const known = new Set(earlier.get(row.item)?.[kind]);
      return row[kind].filter((value) => !known.has(value));
    })
  );
}
