import type { SkillInfo } from "../runbooks/library.ts";
import { KEPT_VERSIONS } from "../runbooks/limits.ts";
import { get, isRefused, path, send } from "./api.ts";
import { button } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import { hasDraft, renderDiff, renderEditor } from "./editor.ts";
import { markdown } from "./markdown.ts";
import { badge, clock, empty, facts, link, listRow, notices, panes, plural, when } from "./parts.ts";
import type { DeletedRunbook, Overview, Runbook, RunbookVersion } from "./responses.ts";
import { toast } from "./toast.ts";

function stateBadge({ reviewed, layer, problem }: SkillInfo): Child {
  if (problem) return badge("has an error", "bad");
  if (layer === "user") return badge("user layer");
  return reviewed ? badge("reviewed", "good") : badge("unreviewed", "warn");
}

const runbookFacts = ({ name, cases, modified, loaded }: SkillInfo) =>
  facts(
    // Neither is known of a runbook that cannot be read.
    modified > 0 && plural(cases, "case"),
    modified > 0 && when(modified),
    !loaded && "not in HOOKPROBE_SKILLS",
    hasDraft(name) && "unsaved draft",
  );

function row(name: string, chosen: string | undefined, status: Child, details: Child): Child {
  return listRow("runbooks", name, chosen, h("div.spread", h("strong", name), status), details);
}

/** By name, the digest of the text that the page first showed. A case that an alert adds later may go unread. */
const opened = new Map<string, string>();
addEventListener("hashchange", () => opened.clear());

async function markReviewed({ name, digest }: Runbook): Promise<void> {
  try {
    await send("POST", path`v1/skills/${name}/review`, { base: opened.get(name) ?? digest });
  } catch (error) {
    if (!isRefused(error, "skill-changed")) throw error;
    opened.delete(name);
    toast("Not marked: the text has changed since you opened it. Read it again first.");
  }
}

/** Only the service's own markers are hidden: a reviewer must see all else that the agent will read. */
function renderText(runbook: Runbook): Child {
  const { name, content, digest, layer, reviewed } = runbook;
  if (!opened.has(name)) opened.set(name, digest);
  const [, frontmatter, body = ""] = /^(---\r?\n[^]*?\r?\n---\r?\n)?([^]*)$/.exec(content)!;
  const remove = () => send("DELETE", path`v1/skills/${name}`);
  return [
    layer === "project" && h(
      "div.buttons",
      // It stays, or Delete would slide into its place.
      button("Mark as reviewed", () => markReviewed(runbook), { tone: "primary", disabled: reviewed }),
      button("Delete", remove, { ask: `Delete ${name}? It can be restored from its history.` }),
    ),
    h(
      "section.card",
      frontmatter && h("pre.output", frontmatter.trim()),
      markdown(body.replace(/^<!-- (hookprobe:cases|case:start \d+|case:end) -->\r?$/gm, "")),
    ),
  ];
}

function renderVersion({ diff, content }: RunbookVersion, exists: boolean): Child {
  if (diff === null || !exists) return h("pre", content);
  return diff.length === 0 ? h("p", "It is the same as the current text.") : renderDiff(diff);
}

async function renderHistory(name: string, exists: boolean, stamp?: string): Promise<Child> {
  const versions = await get<{ stamp: number }[]>(path`v1/skills/${name}/history`);
  if (versions.length === 0) {
    return empty("No earlier version", "Every write keeps the text that it replaces.");
  }
  const shown = await get<RunbookVersion>(path`v1/skills/${name}/history/${stamp ?? versions[0]!.stamp}`);
  const restore = async () => {
    await send("POST", path`v1/skills/${name}/history/${shown.stamp}/restore`);
    location.hash = link("runbooks", name);
  };
  const choice = ({ stamp }: { stamp: number }) =>
    h("a.button", {
      href: link("runbooks", name, "history", stamp),
      "aria-current": stamp === shown.stamp && "true",
    }, clock(stamp, "2-digit"));
  return [
    facts(`The last ${KEPT_VERSIONS} versions are kept, and each new case makes one.`),
    h("div.buttons", versions.map(choice)),
    h(
      "section.card",
      h(
        "div.spread.wrap",
        h("h2", exists ? "Changes since then" : "The text then"),
        button("Restore this version", restore),
      ),
      renderVersion(shown, exists),
    ),
  ];
}

/** An edit that was under way can still be saved, and brings the runbook back. */
async function deletedPage(name: string, stamp?: string): Promise<Child> {
  return [
    h("div.spread", h("h1", name), badge("deleted")),
    hasDraft(name) && renderEditor(name, ""),
    await renderHistory(name, false, stamp),
  ];
}

async function runbookPage(name: string, tab?: string, stamp?: string): Promise<Child> {
  const skill = await get<Runbook>(path`v1/skills/${name}`);
  const tabs = [["Text"], ["Edit", "edit"], ["History", "history"]].map(([label, ...steps]) =>
    h("a", { href: link("runbooks", name, ...steps), "aria-current": steps[0] === tab && "page" }, label)
  );
  return [
    h("div.spread", h("h1", name), stateBadge(skill)),
    runbookFacts(skill),
    skill.problem && h("p.notice", skill.problem),
    skill.layer === "project" && h("nav.tabs", tabs),
    tab === "edit"
      ? renderEditor(name, skill.content)
      : tab === "history"
      ? await renderHistory(name, true, stamp)
      : renderText(skill),
  ];
}

export async function runbooksView(
  { config, skills }: Overview,
  name?: string,
  tab?: string,
  stamp?: string,
): Promise<Child> {
  const deleted = await get<DeletedRunbook[]>("v1/deleted-skills");
  const list = [
    notices(config, "runbooks"),
    skills.map((skill) => row(skill.name, name, stateBadge(skill), runbookFacts(skill))),
    skills.length === 0 && empty("No runbooks", "A finished investigation writes one for its alert."),
    deleted.length > 0 && h("h2.label.tally", "Deleted"),
    deleted.map((gone) => row(gone.name, name, badge("deleted"), facts(when(gone.deleted_at)))),
  ];
  const isGone = deleted.some((gone) => gone.name === name) ||
    (name && hasDraft(name) && !skills.some((skill) => skill.name === name));
  const page = name
    ? await (isGone ? deletedPage(name, stamp) : runbookPage(name, tab, stamp))
    : empty("Choose a runbook", "Unreviewed ones hold text that nobody has read.");
  return panes("runbooks", list, page, name);
}
