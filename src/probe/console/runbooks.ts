import type { SkillInfo } from "../runbooks/library.ts";
import { get, path, send } from "./api.ts";
import { button } from "./controls.ts";
import { ago, badge, type Child, empty, facts, findField, h, link, notices, panes, plural } from "./dom.ts";
import { markdown } from "./markdown.ts";
import type { Overview, Runbook, RunbookVersion } from "./responses.ts";

function state({ reviewed, layer, problem }: SkillInfo): Child {
  if (problem) return badge("has an error", "bad");
  return layer === "user"
    ? badge("user layer")
    : reviewed
    ? badge("reviewed", "good")
    : badge("unreviewed", "warn");
}

const about = ({ cases, modified, loaded }: SkillInfo) =>
  facts(plural(cases, "case"), ago(modified), !loaded && "not in HOOKPROBE_SKILLS");

function row(skill: SkillInfo, chosen?: string): Child {
  return h(
    "a.row",
    { href: link("runbooks", skill.name), "aria-current": skill.name === chosen && "true" },
    h("div.spread", h("strong", skill.name), state(skill)),
    about(skill),
  );
}

/** Only the service's own markers are hidden: a reviewer must see all else that the agent will read. */
function renderText({ name, content, digest, layer, reviewed }: Runbook): Child {
  const [, frontmatter, body = ""] = /^(---\r?\n[^]*?\r?\n---\r?\n)?([^]*)$/.exec(content)!;
  const remove = async () => {
    await send("DELETE", path`v1/skills/${name}`);
    location.hash = link("runbooks", name, "history");
  };
  return [
    layer === "project" && h(
      "div.buttons",
      !reviewed &&
        button("Mark as reviewed", () => send("POST", path`v1/skills/${name}/review`, { base: digest }), {
          tone: "primary",
        }),
      button("Delete", remove, { ask: `Delete ${name}? It can be restored from its history.` }),
    ),
    h(
      "section.card",
      frontmatter && h("pre.output", frontmatter.trim()),
      markdown(body.replace(/^<!-- (hookprobe:cases|case:start \d+|case:end) -->\r?$/gm, "")),
    ),
  ];
}

/** The field outlives a refresh, and remembers which text it began from. */
function renderEditor({ name, content, digest }: Runbook): Child {
  const id = `edit-${name}`;
  const save = async () => {
    const field = findField(id)!;
    const eol = content.includes("\r\n") ? "\r\n" : "\n";
    await send("PUT", path`v1/skills/${name}`, {
      content: field.value.replaceAll("\n", eol),
      base: field.dataset.base,
    });
    location.hash = link("runbooks", name);
  };
  return [
    h(
      "textarea.source",
      { id, "data-base": digest, "aria-label": "The runbook's text", spellcheck: "false" },
      content,
    ),
    h(
      "div.buttons",
      button("Save as reviewed", save, { tone: "primary" }),
      h("a.button", { href: link("runbooks", name) }, "Cancel"),
    ),
  ];
}

function renderDiff({ diff, content }: RunbookVersion): Child {
  if (diff === null) return h("pre", content);
  if (diff.length === 0) return h("p", "It is the same as the current text.");
  return diff.map((lines) =>
    h("pre.diff", lines.map((line) => h(line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span", line)))
  );
}

async function history(name: string, stamp?: string): Promise<Child> {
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
    }, new Date(stamp * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" }));
  return [
    h("div.buttons", versions.map(choice)),
    h(
      "section.card",
      h(
        "div.spread",
        h("h2", "Changes since then"),
        button("Restore this version", restore),
      ),
      renderDiff(shown),
    ),
  ];
}

async function detail(name: string, exists: boolean, tab?: string, stamp?: string): Promise<Child> {
  if (!exists) return [h("div.spread", h("h1", name), badge("deleted")), await history(name, stamp)];
  const skill = await get<Runbook>(path`v1/skills/${name}`);
  const tabs = [["Text"], ["Edit", "edit"], ["History", "history"]].map(([label, ...steps]) =>
    h("a", { href: link("runbooks", name, ...steps), "aria-current": steps[0] === tab && "page" }, label)
  );
  return [
    h("div.spread", h("h1", name), state(skill)),
    about(skill),
    skill.problem && h("p.notice", skill.problem),
    skill.layer === "project" && h("nav.tabs", tabs),
    tab === "edit" ? renderEditor(skill) : tab === "history" ? await history(name, stamp) : renderText(skill),
  ];
}

export async function runbooksView(
  { config, skills }: Overview,
  name?: string,
  tab?: string,
  stamp?: string,
): Promise<Child> {
  const list = [
    notices(config, "runbooks"),
    skills.map((skill) => row(skill, name)),
    skills.length === 0 && empty("No runbooks", "A finished investigation writes one for its alert."),
  ];
  const chosen = name && await detail(name, skills.some((skill) => skill.name === name), tab, stamp);
  return panes(
    "runbooks",
    list,
    chosen ?? empty("Choose a runbook", "Unreviewed ones hold text that nobody has read."),
    name,
  );
}
