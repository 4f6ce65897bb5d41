// Hands accepted words to the wiki, memory or skill writer. Each proposal has one fixed path.
import { dirname, join } from "pathe";
import { logDecision } from "../../knowledge/memory/decisions.ts";
import { renderEntry } from "../../knowledge/memory/entry.ts";
import { addEntry } from "../../knowledge/memory/write.ts";
import { planProjectSkill, writeProjectSkill } from "../../knowledge/project_skills.ts";
import { renderWikiDecision, type WikiDecision } from "../../knowledge/wiki.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { TARGET_FOLDERS } from "../../store/layout.ts";
import { TEMP_SUFFIX } from "../../store/paths.ts";
import { displayPath } from "../../store/roots.ts";
import { oneLine } from "../../text/strings.ts";
import { listComponents, type Manifest } from "../manifest.ts";
import type { Proposal } from "./records.ts";
import { type ProposalText, summarizeProposal } from "./store.ts";

interface Target {
  owner: keyof typeof TARGET_FOLDERS;
  path: string;
}

export function proposalTarget({ roots }: Host, { kind, id }: Proposal): Target {
  const owner = kind === "wiki-update" ? "wiki" : kind === "memory-entry" ? "memory" : "skill";
  return {
    owner,
    path: join(roots.meta, TARGET_FOLDERS[owner], owner === "skill" ? `${id}/SKILL.md` : `sac-${id}.md`),
  };
}

export function toKnowledge(workspace: Manifest, words: ProposalText): Omit<WikiDecision, "provenance"> {
  const { note, text } = words;
  const summary = summarizeProposal(words);
  const heading = note ? undefined : /^# +(.+)/.exec(text)?.[1];
  return {
    title: oneLine(heading ?? summary, 100),
    summary,
    details: text === "" || text === summary ? undefined : text,
    module: listComponents(workspace)[0]?.slice("./".length) || undefined,
  };
}

/** Removes what an attempt that was cut short wrote, temporary files included, and nothing of anyone else's. */
export function undoTarget(host: Host, proposal: Proposal): void {
  const { system } = host;
  const { owner, path } = proposalTarget(host, proposal);
  const dir = dirname(path);
  // Every file that the writers make for a proposal names it.
  const isOurs = (file: string) =>
    system.kind(file) === "file" && system.readText(file)?.includes(provenanceMark(proposal));
  const siblings = system.list(dir).map(({ name }) => join(dir, name));
  for (const file of siblings) {
    const candidate = owner === "skill" || file === path || file.endsWith(TEMP_SUFFIX);
    const emptyTemp = file.endsWith(TEMP_SUFFIX) && system.stat(file)?.size === 0;
    if (emptyTemp || (candidate && isOurs(file))) system.remove(file);
  }
  if (owner === "skill" && system.list(dir).length === 0) system.remove(dir);
}

function provenanceMark({ id }: Proposal): string {
  return `sac-proposal ${id}`;
}

/** Returns the written text. Never replaces a file. Needs write access to the owner's folder. */
export function writeTarget(
  host: Host,
  proposal: Proposal,
  knowledge: ReturnType<typeof toKnowledge>,
): string {
  const { system, roots } = host;
  const { owner, path } = proposalTarget(host, proposal);
  const message = `${displayPath(roots, path)} already exists`;
  const taken = new Refusal("target_write_failed", message, "Move it away.");
  if (system.kind(path) !== undefined) throw taken;
  const [{ uri, revision }] = proposal.evidence;
  const provenance = { source: provenanceMark(proposal), link: uri, hash: revision, created: host.now() };
  if (owner === "wiki") {
    if (!system.create(path, renderWikiDecision({ ...knowledge, provenance }))) throw taken;
  } else if (owner === "memory") {
    const text = renderEntry({ ...knowledge, type: "task-note", status: "accepted", provenance });
    const id = `task-notes/sac-${proposal.id}`;
    // So that every reader of memory, not only a workspace, withholds the entry once it is edited.
    logDecision(host, "accept", "project", id, text);
    addEntry(host, "project", id, text);
  } else {
    const { title, summary, details = "", module } = knowledge;
    const origin =
      `- Source: ${provenance.source}\n- Kind: ${proposal.kind}\n- Link: ${uri}\n- Hash: ${revision}`;
    const sections = { Summary: summary, Details: details, Provenance: origin };
    writeProjectSkill(
      system,
      planProjectSkill(system, roots.meta, { module: "sac", name: proposal.id }, {
        create: { description: summary, title, target: module, sections },
        note: `Accepted from ${provenance.source}.`,
        at: provenance.created,
      }),
    );
  }
  return system.readText(path)!;
}
