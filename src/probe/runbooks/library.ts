import { basename, join } from "pathe";
import { isWithheld, parseDocument } from "../../knowledge/documents.ts";
import { errorMessage, Refusal } from "../../refusal.ts";
import { readConfig } from "../../store/config.ts";
import { TEMP_SUFFIX } from "../../store/paths.ts";
import { textField } from "../../text/frontmatter.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import type { ProbeContext } from "../context.ts";
import type { OfferedSkill } from "../runtime.ts";
import { SKILLS_FOLDER } from "../settings.ts";
import { disarmCases, listCases } from "./cases.ts";
import { SKILL_NAME } from "./name.ts";
import { BY_HAND, type Origin, originSchema } from "./origin.ts";

export const MANIFEST = "SKILL.md";
export const isManifest = (path: string) => path.toLowerCase() === "skill.md";
const LIST_HINT = "List them with `keryx probe runbook list`.";

/** The service's own files in a runbook's folder. They do not travel with it. */
export const isBookkeeping = (path: string): boolean =>
  /^(origin\.json$|history(\/|$))/i.test(path) || path.endsWith(TEMP_SUFFIX);

export const isSkillContent = (path: string): boolean => !isBookkeeping(path) && !/(^|\/)\.git$/.test(path);

export interface SkillLocation {
  name: string;
  layer: "project" | "user";
  dir: string;
  /** Its SKILL.md, as really spelled. */
  manifest: string;
}

export interface SkillInfo {
  name: string;
  description: string;
  size: number;
  modified: number;
  files: string[];
  layer: SkillLocation["layer"];
  /** False if `HOOKPROBE_SKILLS` leaves it out. */
  loaded: boolean;
  cases: number;
  reviewed: boolean;
  written_by: string;
  /** Why the file or its origin.json cannot be read, or would not load. */
  problem?: string;
}

/** Reads both layers of skills. The project layer, where runbooks are written, shadows the user's. */
export class RunbookLibrary {
  constructor(private readonly probe: ProbeContext) {}

  /** The project folder of a name, whether or not a skill is there. */
  projectDir(name: string): string {
    if (SKILL_NAME.test(name)) return this.probe.path(SKILLS_FOLDER, name);
    throw new Refusal(
      "invalid-skill-name",
      "A skill's name has up to 101 letters, digits, dots, hyphens and underscores, and starts with a letter or digit",
      LIST_HINT,
    );
  }

  find(name: string): SkillLocation | undefined {
    const { system, settings: { userSkills } } = this.probe;
    const lookIn = (layer: SkillLocation["layer"], dir: string) => {
      const file = system.list(dir).find((entry) => isManifest(entry.name));
      return file && { name, layer, dir, manifest: join(dir, file.name) };
    };
    return lookIn("project", this.projectDir(name)) ??
      (userSkills ? lookIn("user", join(userSkills, name)) : undefined);
  }

  get(name: string): SkillLocation {
    const place = this.find(name);
    if (place) return place;
    throw new Refusal("skill-not-found", `No runbook is named ${name}`, LIST_HINT);
  }

  countInProject(): number {
    return this.locateAll().filter(({ layer }) => layer === "project").length;
  }

  private locateAll(): SkillLocation[] {
    const { system, settings, path, tryOrLog } = this.probe;
    const names = [path(SKILLS_FOLDER), settings.userSkills ?? []].flat()
      .flatMap((dir) => system.list(dir).map(({ name }) => name));
    return [...new Set(names)].filter((name) => SKILL_NAME.test(name)).sort()
      .flatMap((name) => tryOrLog(() => this.find(name), `The skill ${name} is left out`) ?? []);
  }

  /** The skill's own files, relative to its folder. Only its SKILL.md may be a link. */
  listFiles({ dir, manifest }: SkillLocation): string[] {
    const own = ({ path }: { path: string }) => isSkillContent(path);
    return [...this.probe.system.walk(dir, own)]
      .filter((entry) => own(entry) && (entry.kind === "file" || entry.path === basename(manifest)))
      .map(({ path }) => path);
  }

  /** The files to hand to a client. `importable` is as for `disarmCases`. */
  readFiles(place: SkillLocation, importable?: readonly string[]) {
    return this.listFiles(place).map((path) => {
      const source = join(place.dir, path);
      const bytes = this.probe.system.readBytes(source) ?? new Uint8Array();
      const mode = this.probe.system.stat(source)?.mode ?? undefined;
      return { path, bytes: isManifest(path) ? disarmCases(bytes, importable) : bytes, mode };
    });
  }

  /** Empty if there is no such skill. */
  readText(name: string): string {
    const place = this.find(name);
    return (place && this.probe.system.readText(place.manifest)) ?? "";
  }

  originPath(name: string): string {
    return join(this.projectDir(name), "origin.json");
  }

  readOrigin(name: string): Origin {
    return readConfig(this.probe.system, this.originPath(name), { schema: originSchema }) ?? BY_HAND;
  }

  list(): SkillInfo[] {
    return this.locateAll().map((place) => this.describe(place));
  }

  describe(place: SkillLocation): SkillInfo {
    const { name, layer, manifest } = place;
    const { system, settings } = this.probe;
    const info = { name, description: "", size: 0, modified: 0, files: [], layer, cases: 0 };
    const loaded = settings.skills?.includes(name) ?? true;
    try {
      const text = system.readText(manifest, MAX_EDITED_FILE_BYTES) ?? "";
      const { size = 0, mtime } = system.stat(manifest) ?? {};
      const { reviewed, written_by } = layer === "project" ? this.readOrigin(name) : BY_HAND;
      return {
        ...info,
        description: textField(parseDocument(text, manifest).fields, "description") ?? "",
        size,
        modified: (mtime?.getTime() ?? 0) / 1000,
        files: this.listFiles(place),
        cases: listCases(text).length,
        loaded,
        reviewed,
        written_by,
        problem: basename(manifest) === MANIFEST
          ? undefined
          : `Claude Code loads ${manifest} only if it is spelled ${MANIFEST}`,
      };
    } catch (error) {
      return {
        ...info,
        loaded: loaded && !isWithheld(error),
        reviewed: false,
        written_by: "unknown",
        problem: errorMessage(error),
      };
    }
  }

  private isOwn(place: SkillLocation): boolean {
    const { trust, tryOrLog } = this.probe;
    if (place.layer === "user") return true;
    const ownsAll = () =>
      this.listFiles(place)
        .every((file) => trust.ownsFile(join(place.dir, file)));
    return tryOrLog(ownsAll, `The skill ${place.name} is left out`) ?? false;
  }

  /** What a run may load. */
  offered(): OfferedSkill[] {
    return this.locateAll().flatMap((place) => {
      const { name, description, layer, loaded } = this.describe(place);
      return loaded && this.isOwn(place) ? [{ name, description, layer, dir: place.dir }] : [];
    });
  }

  /** The runbooks of which only the history is left, with the time at which the last text went into it. */
  listDeleted(): { name: string; deleted_at: number }[] {
    return this.probe.system.list(this.probe.path(SKILLS_FOLDER)).flatMap(({ name, kind }) => {
      const [last] = kind === "directory" && SKILL_NAME.test(name) && !this.find(name)
        ? this.history(name)
        : [];
      return last ? [{ name, deleted_at: last.stamp }] : [];
    }).sort((a, b) => b.deleted_at - a.deleted_at);
  }

  /** Newest first. A deleted runbook still has its history. */
  history(name: string): { stamp: number; bytes: number }[] {
    const dir = join(this.projectDir(name), "history");
    const { system } = this.probe;
    // The service writes no links, so one that a clone ships is no version.
    return (system.kind(dir) === "directory" ? system.list(dir) : [])
      .filter(({ name, kind }) => kind === "file" && /^\d+-SKILL\.md$/.test(name))
      .map((entry) => ({
        stamp: parseInt(entry.name),
        bytes: system.stat(join(dir, entry.name))?.size ?? 0,
      }))
      .sort((a, b) => b.stamp - a.stamp);
  }

  versionPath(name: string, stamp: number): string {
    return join(this.projectDir(name), "history", `${stamp}-${MANIFEST}`);
  }

  version(name: string, stamp: string): Uint8Array {
    const bytes = /^\d{1,15}$/.test(stamp) &&
      this.probe.system.readBytes(this.versionPath(name, Number(stamp)), MAX_EDITED_FILE_BYTES);
    if (bytes) return bytes;
    throw new Refusal(
      "version-not-found",
      `${name} has no version ${stamp}`,
      `List them with \`keryx probe runbook history ${name}\`.`,
    );
  }
}
