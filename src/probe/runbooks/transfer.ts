// A runbook is an ordinary skill, so it can leave for the project and others can come in. Both ways are audited.
import { basename, join } from "pathe";
import type { System } from "../../store/system.ts";
import { badArchive, type ZipFile } from "../../store/zip.ts";
import { parseFrontmatter, textField } from "../../text/frontmatter.ts";
import { auditFiles, type AuditFinding, auditRefusals } from "../../security/audit.ts";
import { readBaseline } from "../../security/audit/baseline.ts";
import { Refusal, Refusals } from "../../refusal.ts";
import { decode, sameBytes } from "../../text/strings.ts";
import type { ProbeContext } from "../context.ts";
import type { RunbookEditor } from "./editor.ts";
import { isBookkeeping, isManifest, isSkillContent, MANIFEST, type RunbookLibrary } from "./library.ts";
import { runbookName, SKILL_NAME } from "./name.ts";
import { unzip } from "./zip.ts";

const OS_METADATA = /(^|\/)(__MACOSX\/|\.git\/|\._[^/]*$|\.DS_Store$|Thumbs\.db$)/;

export interface Transfer {
  name: string;
  dir: string;
  files: string[];
  /** Files that were in `dir` already, and that this version lacks. */
  kept: string[];
  /** What the audit noted without refusing. */
  findings: AuditFinding[];
}

const fileMode = ({ executable }: ZipFile) => executable ? 0o755 : 0o644;

async function auditSkill(
  probe: ProbeContext,
  name: string,
  files: readonly ZipFile[],
): Promise<AuditFinding[]> {
  const named = files.map(({ path, bytes }) => ({ path: `skills/${name}/${path}`, bytes }));
  const report = await auditFiles(named, { baseline: readBaseline(probe.host) });
  if (report.gate === "fail") throw new Refusals(auditRefusals(report));
  return report.findings;
}

/**
 * The files in `dir` that are not among `files`. They are never deleted, since the history holds only SKILL.md.
 * Refuses if a file is where `files` need a folder, or the reverse: writing would fail halfway.
 */
function listKeptFiles(system: System, dir: string, files: readonly ZipFile[]): string[] {
  const paths = files.map(({ path }) => path);
  const isContent = ({ path }: { path: string }) => isSkillContent(path) && !isManifest(path);
  const present = [...system.walk(dir, isContent)].filter(isContent);
  const obstacle = present.find(({ path, kind }) =>
    kind === "directory" ? paths.includes(path) : paths.some((other) => other.startsWith(`${path}/`))
  );
  if (obstacle) {
    const path = join(dir, obstacle.path);
    const needed = obstacle.kind === "directory" ? "file" : "folder";
    throw new Refusal(
      "skill-exists",
      `${path} is in the way: the new version has a ${needed} of that name`,
      "Move it away, then run the command again.",
      path,
    );
  }
  return present.filter(({ path, kind }) => kind !== "directory" && !paths.includes(path))
    .map(({ path }) => path);
}

/** The one skill in a zip, with paths relative to its SKILL.md. An origin.json or history in it is not trusted. */
function findSkill(unzipped: ZipFile[]): { folder: string; files: ZipFile[] } {
  const all = unzipped.map((file) => ({ ...file, path: file.path.replace(/^(\.\/)+/, "") }))
    .filter(({ path }) => !OS_METADATA.test(path));
  const taken = new Set<string>();
  for (const { path } of all) {
    if (/[\p{Cc}:]/u.test(path) || path.split("/").some((step) => ["", ".", ".."].includes(step))) {
      throw badArchive(`holds an unsafe path: ${path}`);
    }
    if (taken.has(path.toLowerCase())) throw badArchive(`holds ${path} twice`);
    taken.add(path.toLowerCase());
  }
  const clash = all.find(({ path }) =>
    path.toLowerCase().split("/").some((_, at, steps) => taken.has(steps.slice(0, at).join("/")))
  );
  if (clash) throw badArchive(`uses a file as a folder of ${clash.path}`);

  const folders = all.filter(({ path }) => isManifest(basename(path)))
    .map(({ path }) => path.slice(0, -MANIFEST.length)).sort((a, b) => a.length - b.length);
  const [root] = folders;
  if (root === undefined) throw badArchive(`holds no ${MANIFEST}`);
  if (!folders.every((folder) => folder.startsWith(root))) throw badArchive("holds more than one skill");
  const files = all.filter(({ path }) => path.startsWith(root))
    .map((file) => ({ ...file, path: file.path.slice(root.length) }))
    .map((file) => isManifest(file.path) ? { ...file, path: MANIFEST } : file);
  return { folder: basename(root), files: files.filter(({ path }) => !isBookkeeping(path)) };
}

/** Installs a zipped skill in the project layer, as unreviewed. `archive` is the file's name. */
export async function installSkill(
  probe: ProbeContext,
  editor: RunbookEditor,
  zip: Uint8Array,
  options: { archive: string; name?: string; force: boolean },
): Promise<Transfer> {
  const { folder, files } = findSkill(await unzip(zip));
  const manifest = files.find(({ path }) => path === MANIFEST)!;
  const declared = textField(parseFrontmatter(decode(manifest.bytes)).fields, "name");
  const name = options.name ?? [declared, folder].find((name) => name && SKILL_NAME.test(name)) ??
    runbookName(options.archive.replace(/\.zip$/i, ""));
  const dir = editor.library.projectDir(name);
  const findings = await auditSkill(probe, name, files);
  return await editor.inputs.locked(() => {
    if (editor.library.find(name)?.layer === "project" && !options.force) {
      throw new Refusal(
        "skill-exists",
        `A runbook named ${name} is installed`,
        "Choose another --name, or replace it with --force.",
      );
    }
    const kept = listKeptFiles(probe.system, dir, files);
    // SKILL.md comes last: until it is there, the folder is no skill.
    for (const file of files) {
      if (file !== manifest) editor.inputs.replace(join(dir, file.path), file.bytes, fileMode(file));
    }
    editor.write(name, manifest.bytes, editor.byOperator("install"), false);
    return { name, dir, files: files.map(({ path }) => path), kept, findings };
  });
}

/** Copies a runbook, without its history and origin.json, into the project's skills. */
export async function exportRunbook(
  probe: ProbeContext,
  library: RunbookLibrary,
  name: string,
  force: boolean,
): Promise<Transfer> {
  const { system, host } = probe;
  const files = library.readFiles(library.get(name)).map(({ path, bytes, mode = 0 }) => ({
    path: isManifest(path) ? MANIFEST : path,
    bytes,
    executable: (mode & 0o100) !== 0,
  }));
  const findings = await auditSkill(probe, name, files);
  const dir = join(host.roots.meta, "skills", name);
  const kept = listKeptFiles(system, dir, files);
  const differing = files.find(({ path, bytes }) =>
    !sameBytes(system.readBytes(join(dir, path)) ?? bytes, bytes)
  );
  if (differing && !force) {
    const path = join(dir, differing.path);
    throw new Refusal(
      "skill-exists",
      `${path} exists and differs from the runbook`,
      "Replace it with --force.",
      path,
    );
  }
  for (const file of files) system.write(join(dir, file.path), file.bytes, { mode: fileMode(file) });
  return { name, dir, files: files.map(({ path }) => path), kept, findings };
}
