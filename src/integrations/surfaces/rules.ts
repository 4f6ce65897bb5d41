// Each rule as a file that the client loads by itself: always, or when the model touches a matching path.
import type { RulesPlace } from "../../clients/client.ts";
import { clientPath } from "../../clients/files.ts";
import type { Problem } from "../../knowledge/documents.ts";
import { listRules, type Rule } from "../../knowledge/rules.ts";
import { Refusal } from "../../refusal.ts";
import { attempt } from "../../store/peek.ts";
import { META } from "../../store/roots.ts";
import { inertLine } from "../../text/markdown.ts";
import { encode, oneLine, splitLines } from "../../text/strings.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";
import { copyHandler, copyName, type CopySource } from "./copies.ts";

const MAX_GLOBS = 200;
const ALTERNATIVES = /\{([^{},]*,[^{}]*)\}/;

/** Some clients split their list at every comma, so none gets `*.{js,ts}`. Undefined past the limit. */
function expandBraces(globs: readonly string[]): string[] | undefined {
  const all = [...globs];
  for (let at = 0; at < all.length && all.length <= MAX_GLOBS;) {
    const glob = all[at]!;
    const parts = ALTERNATIVES.exec(glob)?.[1]?.split(",", MAX_GLOBS + 1);
    if (parts) all.splice(at, 1, ...parts.map((part) => glob.replace(ALTERNATIVES, () => part)));
    else at++;
  }
  return all.length > MAX_GLOBS ? undefined : [...new Set(all)];
}

function globProblem({ path }: Rule, reason: string, cause: string, hint: string): Problem {
  return { path, reason, message: `${path} ${cause}`, hint: `${hint}, then run \`keryx update\`.` };
}

/** The rules that say when they apply, with their braces expanded. A client would take any other for always-on. */
function scopedRules(plan: InstallPlan): Rule[] {
  const { items, problems } = listRules(plan.host.system, plan.host.roots.meta);
  for (const problem of problems) plan.withhold(problem);
  const isScoped = ({ always, globs }: Rule) => always || globs.length > 0;
  const [first, ...others] = items.filter((rule) => !isScoped(rule));
  if (first) {
    plan.notes.add(
      `No copy is made of ${first.id}${others.length > 0 ? ` and ${others.length} more` : ""}: ` +
        "a rule needs `globs` or `alwaysApply: true`. The rules-export index lists every rule.",
    );
  }
  return items.flatMap((rule) => {
    if (rule.unusable.length > 0) {
      const cause = `has a glob that clients misread, which is left out: ${oneLine(rule.unusable[0]!, 80)}`;
      plan.warn(globProblem(rule, "rule-glob-unusable", cause, "List only the paths that it is for"));
    }
    const globs = expandBraces(rule.globs);
    if (globs) return isScoped(rule) ? { ...rule, globs } : [];
    plan.withhold(globProblem(rule, "rule-too-many-globs", `has over ${MAX_GLOBS} globs`, "Use fewer"));
    return [];
  });
}

const ruleText = ({ body }: Rule) => splitLines(body).join("\n").trim();

/** Equal for a rule and its original, whichever client's keys they use. */
const fingerprint = (rule: Rule) => JSON.stringify([expandBraces(rule.globs), ruleText(rule)]);

/** The files that people put in a client's folder, and that the client loads. */
function listOriginals(plan: InstallPlan, folder: string, suffix: string): Rule[] {
  const isOriginal = (path: string) =>
    path.endsWith(suffix) && !(plan.name(folder) + path.slice(folder.length) in plan.ledger.copies);
  return listRules(plan.host.system, folder, "", isOriginal).items;
}

function render(rule: Rule, place: RulesPlace): string {
  const frontmatter = rule.always ? place.always : place.scoped(rule.globs);
  const origin = `<!-- keryx copied this from ${META}/${inertLine(rule.id, 300)} -->`;
  return ["---", ...frontmatter, "---", "", origin, "", ruleText(rule) || rule.description, ""].join("\n");
}

/** One client would load the other's files, and take them for always-on. */
function refuseLinkedFolders(plan: InstallPlan, target: Target): void {
  const other = plan.findNeighbours(target)[0];
  if (!other) return;
  throw new Refusal(
    "symlink-refused",
    `${target.place.path} is also the ${other.surface} folder of ${other.runtime}, whose format differs`,
    "Replace the link with a folder, or install rules for one of the two.",
    target.path,
  );
}

export const rules: Handler<RulesPlace> = copyHandler((plan, target) => {
  const { client, place, path } = target;
  refuseLinkedFolders(plan, target);
  const originals = new Set(listOriginals(plan, path, place.suffix).map(fingerprint));
  const { alsoReads } = place;
  const borrowed = new Set(
    alsoReads && attempt(() => listOriginals(plan, clientPath(plan.host.roots, alsoReads), ".md"))
      ?.map(fingerprint),
  );
  const seen = new Set<string>();
  return scopedRules(plan).flatMap((rule): CopySource[] => {
    // The folder is flat, so `go/style.md` becomes `go--style.md`.
    const stem = rule.id.replace(/^rules\/|(\.instructions)?\.mdc?$/gi, "").replaceAll("/", "--");
    const name = stem + place.suffix;
    const key = fingerprint(rule);
    if (seen.has(key)) return [];
    seen.add(key);
    // A file that one developer adds later does not take the team's copy away.
    if (!(copyName(plan, path, name) in plan.ledger.copies)) {
      if (originals.has(key)) return [];
      if (borrowed.has(key)) {
        plan.notes.add(`${client.name} reads ${alsoReads} too, so it gets no copy of a rule that is there.`);
        return [];
      }
    }
    // These names are those of the index and of the lessons.
    if (/^keryx-(rules|lessons)$/i.test(stem)) {
      plan.keep(rule.path, "name-taken");
      return [];
    }
    const files = [{ path: name, bytes: encode(render(rule, place)) }];
    return [{ name, source: rule.path, personal: false, files }];
  });
});
