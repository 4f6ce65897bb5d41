// The accepted knowledge of a project and its user, in one shape. Only reads.
import { relative } from "pathe";
import { findClientId } from "../../clients/registry.ts";
import { recallMemory } from "../../knowledge/memory/recall.ts";
import { findHeader, isAcceptedStatus, parsePage } from "../../knowledge/page.ts";
import { listSkills } from "../../knowledge/skills.ts";
import { listWikiPages } from "../../knowledge/wiki.ts";
import { textField } from "../../text/frontmatter.ts";
import type { Host } from "../../store/host.ts";
import { type Scope, scopeRoot } from "../../store/roots.ts";
import { attempt } from "../attempt.ts";
import type { Reader, Skipped } from "../ports.ts";
import { unreviewedAmong } from "../proposals/accepted.ts";
import { referenceTo } from "../reference.ts";

export interface Knowledge {
  kind: "lesson" | "memory" | "wiki" | "skill";
  /** A reference for the project's files; `user:` and a name for the user's, which no reference can reach. */
  uri: string;
  title: string;
  summary: string;
  /** The paths, globs or module names that it says it is about. */
  scopes: string[];
  text: string;
}

type KnowledgeFile = Omit<Knowledge, "uri"> & { path: string };

function readMemory(host: Host, scope: Scope, client = ""): KnowledgeFile[] {
  const { entries } = recallMemory(host, scope, findClientId(client));
  return entries.map(({ path, title, summary, module, files, source }) => (
    { kind: "memory", path, title, summary, scopes: [module ?? [], files].flat(), text: source }
  ));
}

function readWiki({ system, roots }: Host): KnowledgeFile[] {
  return listWikiPages(system, roots.meta).items.filter(({ status }) => isAcceptedStatus(status))
    .map(({ path, title, summary, module, text }) => (
      { kind: "wiki", path, title, summary, scopes: module ? [module] : [], text }
    ));
}

function readSkills({ system, roots }: Host, scope: Scope): KnowledgeFile[] {
  return listSkills(system, scopeRoot(roots, scope)).items.flatMap(
    ({ path, name, description, fields, body }) => {
      const page = parsePage(body);
      const status = textField(fields, "status") ?? findHeader(page, "status");
      if (status !== undefined && !isAcceptedStatus(status.toLowerCase())) return [];
      const scopes = ["target", "module"].flatMap((key) => findHeader(page, key) ?? []);
      return { kind: "skill", path, title: page.title ?? name, summary: description, scopes, text: body };
    },
  );
}

export interface Library {
  known: Knowledge[];
  /** What a review wrote and someone has changed since. It is not among the known. */
  edited: ReadonlySet<string>;
  /** The stores of knowledge that could not be read. */
  skipped: Skipped[];
}

/** `registered` are further references to check for edits. */
export async function readLibrary(
  host: Host,
  reader: Reader,
  registered: readonly string[],
): Promise<Library> {
  const { roots } = host;
  const skipped: Skipped[] = [];
  const readScope = (scope: Scope): Knowledge[] =>
    [
      ...attempt(`${scope} memory`, skipped, () => readMemory(host, scope, reader.client)),
      ...scope === "project" ? attempt("project wiki", skipped, () => readWiki(host)) : [],
      ...attempt(`${scope} skills`, skipped, () => readSkills(host, scope)),
    ].map(({ path, ...file }) => (
      { ...file, uri: scope === "project" ? referenceTo(roots, path) : `user:${relative(roots.user, path)}` }
    ));
  const all = [
    ...attempt("lessons", skipped, reader.lessons).map(({ id, text }): Knowledge => (
      { kind: "lesson", uri: `lesson:${id}`, title: text, summary: "", scopes: [], text }
    )),
    ...readScope("project"),
    ...readScope("user"),
  ];
  const unreviewed = await unreviewedAmong(host, [...registered, ...all.map(({ uri }) => uri)]);
  const edited = new Set(unreviewed.flatMap(({ path, reason }) => reason === "no-acceptance" ? [] : [path]));
  return { known: all.filter(({ uri }) => !edited.has(uri)), edited, skipped };
}
