// The rule index and the lessons, each as one managed block in an instruction file.
import { basename, relative } from "pathe";
import type { BlockPlace } from "../../clients/client.ts";
import { readAsClient } from "../../clients/reading.ts";
import { findClient } from "../../clients/registry.ts";
import { inertText, PUBLISHED_MARKERS } from "../../knowledge/published_lessons.ts";
import { listRules, type Rule } from "../../knowledge/rules.ts";
import { listSkills } from "../../knowledge/skills.ts";
import { attempt } from "../../store/peek.ts";
import { META } from "../../store/roots.ts";
import { renderFrontmatter } from "../../text/frontmatter.ts";
import { inertLine } from "../../text/markdown.ts";
import { commentMarkers, type Markers, readRegion, removeRegion, setRegion } from "../../text/regions.ts";
import { oneLine, splitLines } from "../../text/strings.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";
import { neighbourText, RULES, teamText } from "./team_text.ts";

const MAX_DESCRIPTION = 200;
const MAX_GLOBS_TEXT = 400;

type Block = Target<BlockPlace>;

const blockMarkers = ({ surface }: Block): Markers =>
  surface === "lessons" ? commentMarkers("lessons") : RULES;
const blockHeader = ({ place }: Block) => place.frontmatter ? renderFrontmatter(place.frontmatter) : "";

function codeSpan(text: string): string {
  return `\`${/[`<>\p{Cc}\u2028\u2029]/u.test(text) ? inertLine(text, 1000) : text}\``;
}

function indexLine(path: string, description: string): string {
  return `- ${codeSpan(path)}: ${inertLine(description, MAX_DESCRIPTION)}`;
}

function ruleLine(base: string, { id, description, always, globs }: Rule): string {
  const path = `${base}/${id}`;
  const scope = globs.length > 0
    ? `for ${codeSpan(oneLine(globs.join(", "), MAX_GLOBS_TEXT))}`
    : always && "always applies";
  if (!scope) return indexLine(path, description);
  // With no description or heading, a rule is described by its file's name, which the path has already.
  return description === basename(id)
    ? `- ${codeSpan(path)}: ${scope}`
    : `${indexLine(path, description)} (${scope})`;
}

function ruleIndex(plan: InstallPlan, base: string): string[] {
  const { system, roots } = plan.host;
  const { items, problems } = listRules(system, roots.meta);
  for (const problem of problems) plan.withhold(problem);
  const bullets = items.map((rule) => ruleLine(base, rule));
  const list = bullets.length
    ? ["Before you work on something that a rule covers, read its file.", bullets.join("\n")]
    : [`There are none yet. Rules go in \`${base}/rules/\`.`];
  return ["## Project rules", ...list];
}

/** The skills that lessons are applied to, for a client whose model would see only their names. */
function skillIndex(plan: InstallPlan, target: Block, base: string): string[] {
  // Two clients have one block where one's file is a link to the other's.
  const others = plan.findNeighbours(target).map(({ runtime }) => findClient(runtime)?.places.skills);
  if (![target.client.places.skills, ...others].some((it) => it?.kind === "skills" && it.omitsDescriptions)) {
    return [];
  }
  const { items } = listSkills(plan.host.system, plan.host.roots.meta, ["project-skills"]);
  if (items.length === 0) return [];
  return [
    "## Project skills",
    "Before you start a task that a skill covers, read its file.",
    items.map(({ id, name, description }) => indexLine(`${base}/${id}/SKILL.md`, description || name)).join(
      "\n",
    ),
  ];
}

function rulesParagraphs(plan: InstallPlan, target: Block): string[] {
  const { project, meta } = plan.host.roots;
  // A worktree may use the main checkout's rules, but a committed file must hold for every checkout.
  const base = target.scope === "local" ? relative(project, meta) : META;
  return [
    ...teamText(plan, target),
    ...plan.once(`index ${base}`, () => ruleIndex(plan, base)),
    ...skillIndex(plan, target, base),
  ];
}

function lessonsParagraphs(plan: InstallPlan, { scope, client }: Block): string[] {
  const scopes = scope === "local" ? ["project", "user"] as const : ["project"] as const;
  const read = (file: string) => attempt(() => neighbourText(plan, file));
  const instructions = client.reads ? [...readAsClient(client.reads, read).values()] : [];
  const text = splitLines(plan.sources.lessons(scopes, instructions)).map(inertText).join("\n");
  const isPublished = instructions.some((text) => text.includes(PUBLISHED_MARKERS.open));
  return [
    "## Lessons",
    text || (isPublished ? "None beyond the team's published ones." : "None has been accepted yet."),
  ];
}

export const block: Handler<BlockPlace> = {
  find(plan, target) {
    const region = readRegion(plan.files.text(target.path), blockMarkers(target), plan.name(target.path));
    return region === undefined ? undefined : plan.findRecord(target)?.scope ?? "shared";
  },

  apply(plan, target) {
    const parts = (target.surface === "lessons" ? lessonsParagraphs : rulesParagraphs)(plan, target);
    const name = plan.name(target.path);
    plan.edit(
      target.path,
      (text) => setRegion(text || blockHeader(target), blockMarkers(target), parts.join("\n\n"), name),
    );
  },

  remove(plan, target) {
    // CLAUDE.md may be a link to AGENTS.md, and then two clients have one block.
    if (plan.findNeighbours(target).some(({ surface }) => surface === target.surface)) return;
    plan.edit(target.path, (text) => {
      const rest = removeRegion(text, blockMarkers(target), plan.name(target.path));
      return rest !== text && splitLines(rest).join("\n") === blockHeader(target) ? "" : rest;
    });
  },
};
