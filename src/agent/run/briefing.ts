// What the model is told of the project before the first request.
import { type Agent, listAgents } from "../../knowledge/agents.ts";
import type { Listing } from "../../knowledge/documents.ts";
import { scopeRoot, SCOPES } from "../../store/roots.ts";
import { inertLine } from "../../text/markdown.ts";
import { recallMemory } from "../../knowledge/memory/recall.ts";
import { isAcceptedStatus } from "../../knowledge/page.ts";
import { listRules } from "../../knowledge/rules.ts";
import { listSkills } from "../../knowledge/skills.ts";
import { listWikiPages } from "../../knowledge/wiki.ts";
import type { Host } from "../../store/host.ts";
import { errorMessage } from "../../refusal.ts";
import type { FileAccess } from "../tools/file_access.ts";
import { readInstructions } from "./instructions.ts";

interface Briefing {
  text: string;
  agents: Agent[];
  /** What could not be read, for the person. */
  problems: string[];
}

/** Whole lines while they fit. */
function renderIndex(heading: string, lines: readonly string[], budget: number): string {
  let size = 0;
  const shown = lines.filter((line) => (size += line.length + 3) <= budget);
  const rest = shown.length < lines.length
    ? [`… and ${lines.length - shown.length} more; search finds them`]
    : [];
  return lines.length ? [heading, ...[...shown, ...rest].map((line) => `- ${line}`)].join("\n") : "";
}

/** `window` is the model's context in tokens; the briefing takes at most about a third of it. */
export function buildBriefing(
  host: Host,
  fileAccess: FileAccess,
  lessons: (instructions: readonly string[]) => string,
  window: number,
): Briefing {
  const { system, roots } = host;
  const { sections: files, problems } = readInstructions(fileAccess, roots.cwd, window);
  const attempt = <T>(read: () => T, fallback: T): T => {
    try {
      return read();
    } catch (error) {
      problems.push(errorMessage(error));
      return fallback;
    }
  };
  const listOrEmpty = <T>(list: () => Listing<T>): T[] => {
    const listing = attempt(list, { items: [], problems: [] });
    problems.push(...listing.problems.map(({ message }) => message));
    return listing.items;
  };
  const line = (path: string, ...about: string[]) =>
    `${fileAccess.name(path)}: ${inertLine(about.filter(Boolean).join(". "), 500)}`;

  const rules = listOrEmpty(() => listRules(system, roots.meta)).map(({ path, description, always, globs }) =>
    line(path, description, globs.length ? `For ${globs.join(", ")}` : always ? "Always applies" : "")
  );
  const skills = SCOPES.flatMap((scope) => listOrEmpty(() => listSkills(system, scopeRoot(roots, scope))))
    .map(({ path, name, description }) => line(path, name, description));
  const changed = (path: string) => system.stat(path)?.mtime?.getTime() ?? 0;
  const knowledge = [
    ...SCOPES.flatMap((scope) => attempt(() => recallMemory(host, scope, "keryx-shell").entries, [])),
    ...listOrEmpty(() => listWikiPages(system, roots.meta)).filter(({ status }) => isAcceptedStatus(status)),
  ].map((entry) => ({ details: "", ...entry, at: changed(entry.path) })).sort((a, b) => b.at - a.at)
    .map(({ path, title, summary, details }) =>
      line(path, summary.startsWith(title.replace(/…$/, "")) ? "" : title, summary, details)
    );

  const budget = Math.min(window / 8, 10_000);
  const sections = [
    ...files,
    renderIndex("Rules. Read one before work that it covers:", rules, budget),
    renderIndex("Skills. Read one when the task fits its description:", skills, budget),
    renderIndex("Accepted memory and decisions, newest first:", knowledge, budget),
    attempt(() => lessons(files), ""),
  ];
  const agents = SCOPES.flatMap((scope) => listOrEmpty(() => listAgents(system, scopeRoot(roots, scope))));
  return { text: sections.filter(Boolean).join("\n\n"), agents, problems };
}
