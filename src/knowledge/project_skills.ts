// The one writer of `project-skills/<module>/<name>/`: a SKILL.md and its changelog.
import { join } from "pathe";
import { Refusal } from "../refusal.ts";
import { requireCleanText } from "../security/scan.ts";
import { utcDay } from "../store/days.ts";
import type { System } from "../store/system.ts";
import { detectLineEnd, openEditable } from "../text/editable.ts";
import { renderFrontmatter } from "../text/frontmatter.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { parseHeading, proseLines, scanFences, slugify } from "../text/markdown.ts";
import { collapse } from "../text/strings.ts";
import { renderPage } from "./page.ts";

export interface SkillRef {
  module: string;
  name: string;
}

/** Reads `<module>/<name>`. Neither part can leave `project-skills/`. */
export function parseSkillRef(text: string, reason = "invalid-skill-name"): SkillRef {
  const [, module, name] = /^([A-Za-z0-9][\w.-]{0,63})\/([A-Za-z0-9][\w.-]{0,63})$/.exec(text) ?? [];
  if (module && name) return { module, name };
  throw new Refusal(
    reason,
    `${text} does not name a skill inside project-skills/`,
    "Write it as <module>/<name> with letters, digits and hyphens, such as api/testing.",
  );
}

interface SkillChange {
  /** For a skill that does not exist yet: its description, what it is about and its first sections. */
  create: {
    description: string;
    title?: string;
    target?: string;
    sections?: Readonly<Record<string, string>>;
  };
  /** One that the section already has is skipped. */
  add?: { section: string; bullets: readonly string[] };
  /** A bullet to take out, wherever it is. */
  drop?: string;
  /** The changelog's line. */
  note: string;
  at: Date;
}

export interface SkillPlan {
  path: string;
  created: boolean;
  version: string;
  /** The bullets that were new. */
  added: string[];
  /** Empty when the skill already says it all. */
  files: { path: string; bytes: Uint8Array }[];
}

const VERSION_LINE = /^(Version:[ \t]*\d+\.\d+\.)(\d+)/im;

function newSkill(ref: SkillRef, { description, title, target, sections }: SkillChange["create"]): string {
  const headers = { Version: "0.1.0", Target: target ?? ref.module, Module: ref.module, Status: "accepted" };
  const frontmatter = renderFrontmatter({ name: slugify(ref.name, 64), description });
  return `${frontmatter}\n${renderPage({ title: title ?? ref.name, headers, sections: sections ?? {} })}`;
}

function bulletLine(bullet: string): string {
  return `- ${collapse(bullet)}`;
}

/** The line that closes a code fence which the text leaves open, and which would make code of what follows. */
function closingFence(text: string, eol: string): string {
  const { openFence } = scanFences(text);
  return openFence ? openFence + eol : "";
}

/** Adds a bullet at the end of a section, unless that has it already. A missing section is appended. */
export function addBullet(text: string, section: string, bullet: string): string {
  const eol = detectLineEnd(text);
  const line = bulletLine(bullet);
  const headings = proseLines(text).filter(({ text }) => (parseHeading(text)?.level ?? 3) <= 2);
  const at = headings.findIndex(({ text }) =>
    parseHeading(text)!.title.toLowerCase() === section.toLowerCase()
  );
  const heading = headings[at];
  if (!heading) {
    const ended = /[\r\n]$/.test(text) ? text : text + eol;
    return `${ended}${closingFence(text, eol)}${eol}## ${section}${eol}${eol}${line}${eol}`;
  }
  const content = text.slice(heading.start, headings[at + 1]?.start).trimEnd();
  if (proseLines(content).some(({ text }) => text.trim() === line)) return text;
  const end = heading.start + content.length;
  const fence = closingFence(text.slice(0, end), eol);
  const continuesList = !fence && /^\s*[-*+] /.test(content.slice(content.lastIndexOf(eol) + 1));
  const gap = continuesList ? eol : eol + fence + eol;
  return text.slice(0, end) + gap + line + text.slice(end);
}

/** Also returns the bullets that were new. */
export function addBullets(
  text: string,
  section: string,
  bullets: readonly string[],
): { text: string; added: string[] } {
  const added: string[] = [];
  for (const bullet of bullets) {
    const next = addBullet(text, section, bullet);
    if (next !== text) added.push(bullet);
    text = next;
  }
  return { text, added };
}

/** Takes out every line that is exactly this bullet. */
export function removeBullet(text: string, bullet: string): string {
  return proseLines(text).filter((line) => line.text.trim() === bulletLine(bullet))
    .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}

/** Works out a change and writes nothing. A person's edits stay; the added text must pass the scanner. */
export function planProjectSkill(
  system: System,
  meta: string,
  ref: SkillRef,
  change: SkillChange,
): SkillPlan {
  const dir = join(meta, "project-skills", ref.module, ref.name);
  const file = system.list(dir).find(({ name }) => name.toLowerCase() === "skill.md");
  const path = join(dir, file?.name ?? "SKILL.md");
  const bytes = system.readBytes(path, MAX_EDITED_FILE_BYTES);
  const created = bytes === undefined;
  const skill = openEditable(bytes);
  const { create, add, drop, note, at } = change;
  const start = created ? newSkill(ref, create) : drop ? removeBullet(skill.text, drop) : skill.text;
  let { text, added } = add ? addBullets(start, add.section, add.bullets) : { text: start, added: [] };
  const newText = [created ? text : "", ...added, note].join("\n");
  requireCleanText(newText, "The skill's text", "skill-text-refused");
  const unchanged = text === skill.text;
  if (!created && !unchanged) {
    text = text.replace(VERSION_LINE, (_, head, patch) => head + (Number(patch) + 1));
  }
  const version = /\d+\.\d+\.\d+/.exec(VERSION_LINE.exec(text)?.[0] ?? "")?.[0] ?? "unversioned";
  const plan = { path, created, version, added };
  if (unchanged) return { ...plan, files: [] };

  const logPath = join(dir, "skill-changelog.md");
  const log = openEditable(system.readBytes(logPath));
  const logText = addBullet(log.text || "# Changelog\n", `${version} (${utcDay(at)})`, note);
  return {
    ...plan,
    // The skill comes last: after a crash in between, the same change is simply made again.
    files: [
      { path: logPath, bytes: log.toBytes(logText) },
      { path, bytes: skill.toBytes(text) },
    ],
  };
}

/** Needs write access to `project-skills/`. */
export function writeProjectSkill(system: System, plan: SkillPlan): void {
  for (const { path, bytes } of plan.files) system.write(path, bytes);
}
