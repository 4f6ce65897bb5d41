// The one writer of `project-skills/<module>/<name>/`: a SKILL.md and its changelog.
import { join } from "pathe";
import { Refusal } from "../refusal.ts";
import { requireCleanText } from "../security/scan.ts";
import { utcDay } from "../store/days.ts";
import type { System } from "../store/system.ts";
import { detectLineEnd, openEditable } from "../text/editable.ts";
import { renderFrontmatter } from "../text/frontmatter.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { parseHeading, proseLines, slugify } from "../text/markdown.ts";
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

function projectSkillDir(meta: string, { module, name }: SkillRef): string {
  return join(meta, "project-skills", module, name);
}

export interface SkillChange {
  /** For a skill that does not exist yet: its description, what it is about and its first sections. */
  create: {
    description: string;
    title?: string;
    target?: string;
    sections?: Readonly<Record<string, string>>;
  };
  /** Bullets to add under these section titles. One that the section already has is skipped. */
  bullets?: Readonly<Record<string, readonly string[]>>;
  /** Bullets to take out, wherever they are. */
  drop?: readonly string[];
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

/** Adds a bullet at the end of a section, which is appended if missing. Undefined if it is there already. */
export function addBullet(text: string, section: string, bullet: string): string | undefined {
  const eol = detectLineEnd(text);
  const line = bulletLine(bullet);
  const headings = proseLines(text).filter(({ text }) => (parseHeading(text)?.level ?? 3) <= 2);
  const at = headings.findIndex(({ text }) =>
    parseHeading(text)!.title.toLowerCase() === section.toLowerCase()
  );
  const heading = headings[at];
  if (!heading) {
    return `${text}${/[\r\n]$/.test(text) ? "" : eol}${eol}## ${section}${eol}${eol}${line}${eol}`;
  }
  const content = text.slice(heading.start, headings[at + 1]?.start).trimEnd();
  if (proseLines(content).some(({ text }) => text.trim() === line)) return undefined;
  const end = heading.start + content.length;
  const gap = /^\s*[-*+] /.test(content.slice(content.lastIndexOf(eol) + 1)) ? eol : eol + eol;
  return text.slice(0, end) + gap + line + text.slice(end);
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
  const dir = projectSkillDir(meta, ref);
  const path = join(
    dir,
    system.list(dir).find(({ name }) => name.toLowerCase() === "skill.md")?.name ?? "SKILL.md",
  );
  const bytes = system.readBytes(path, MAX_EDITED_FILE_BYTES);
  const created = bytes === undefined;
  const skill = openEditable(bytes);
  let text = created ? newSkill(ref, change.create) : (change.drop ?? []).reduce(removeBullet, skill.text);
  const added = new Set<string>();
  for (const [section, bullets] of Object.entries(change.bullets ?? {})) {
    for (const bullet of bullets) {
      const next = addBullet(text, section, bullet);
      if (next !== undefined) added.add(bullet);
      text = next ?? text;
    }
  }
  requireCleanText(
    [created ? text : "", ...added, change.note].join("\n"),
    "The skill's text",
    "skill-text-refused",
  );
  const unchanged = text === skill.text;
  if (!created && !unchanged) {
    text = text.replace(VERSION_LINE, (_, head, patch) => head + (Number(patch) + 1));
  }
  const version = /\d+\.\d+\.\d+/.exec(VERSION_LINE.exec(text)?.[0] ?? "")?.[0] ?? "unversioned";
  const plan = { path, created, version, added: [...added] };
  if (unchanged) return { ...plan, files: [] };

  const logPath = join(dir, "skill-changelog.md");
  const log = openEditable(system.readBytes(logPath));
  const heading = `${version} (${utcDay(change.at)})`;
  const logText = log.text || "# Changelog\n";
  return {
    ...plan,
    // The skill comes last: after a crash in between, the same change is simply made again.
    files: [
      { path: logPath, bytes: log.toBytes(addBullet(logText, heading, change.note) ?? logText) },
      { path, bytes: skill.toBytes(text) },
    ],
  };
}

/** Needs write access to `project-skills/`. */
export function writeProjectSkill(system: System, plan: SkillPlan): void {
  for (const { path, bytes } of plan.files) system.write(path, bytes);
}
