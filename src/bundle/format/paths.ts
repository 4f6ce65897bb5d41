// Which paths a bundle may hold, and when two of them are the same.
import { Refusal } from "../../refusal.ts";
import { TEMP_SUFFIX } from "../../store/paths.ts";
import type { Scope } from "../../store/roots.ts";
import { encode } from "../../text/strings.ts";
import { type Kind, kindPlaces } from "../places.ts";
import { Tally } from "./limits.ts";

/** File systems allow 255 bytes, and a file is staged under a longer name. */
const MAX_NAME_BYTES = 255 - TEMP_SUFFIX.length;
const MAX_PATH_LENGTH = 1024;

/** The form in which names that macOS or Windows would take for one file are equal. */
export function fold(path: string): string {
  if (/^[ -~]*$/.test(path)) return path.toLowerCase();
  return path.replace(/\p{Cf}/gu, "").normalize("NFD").toUpperCase().toLowerCase().normalize("NFC");
}

/** What file managers and macOS's tar add on their own. */
export function isJunkFile(path: string): boolean {
  return /(^|\/)(\._[^/]*|\.DS_Store|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$)/i.test(path);
}

/** Why a path could name something outside the folder that it is joined to, or be shown as another. */
export function pathEscapeProblem(path: string): string | undefined {
  if (/^(\/|[A-Za-z]:)/.test(path)) return "is absolute";
  if (path.includes("\\")) return "holds a backslash";
  if (/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u.test(path)) return "holds a control character";
  if (/(^|\/)\.\.(\/|$)/.test(path)) return "leaves the bundle with `..`";
  if (/(^|\/)\.?(\/|$)/.test(path)) return "has an empty or `.` step";
}

export function pathEscape(path: string, fault: string): Refusal {
  const message = `The path ${JSON.stringify(path)} ${fault}`;
  return new Refusal(
    "path-escape",
    message,
    "keryx never exports such a path. Do not use this bundle.",
    path,
  );
}

const RESERVED =
  /^(skills\/\.?external-imports\.|learning\/index\.json$|(data\/)?(bundles|journal|learning\/observations)\/|state\/|memory\/\.gitignore\/)/;

/** Why no bundle may write a path, although it stays inside the store. */
export function reservedPathProblem(path: string): string | undefined {
  const folded = fold(path);
  if (RESERVED.test(folded)) return "is reserved for keryx's own state";
  // A planted `.git/config` runs commands as soon as git is used in that folder.
  if (/(^|\/)(\.git[. ]*|git~1)(\/|$)/.test(folded)) return "belongs to git";
  if (folded.includes(TEMP_SUFFIX)) return "is a temporary name of keryx's";
  if (isJunkFile(path)) return "is a file manager's metadata file";
  const isLong = (name: string) => name.length * 3 > MAX_NAME_BYTES && encode(name).length > MAX_NAME_BYTES;
  if (path.length > MAX_PATH_LENGTH || path.split("/").some(isLong)) return "is too long";
}

/** Names that are ordinary elsewhere, but that Windows cannot store or takes for a device. */
export function isUnfitForWindows(path: string): boolean {
  return /[<>:"|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i.test(path);
}

/** The kind of file that belongs at a path, in the given store or in either. */
export function kindAt(path: string, scope?: Scope): Kind | undefined {
  return kindPlaces(scope).find(({ place, rest }) =>
    path.startsWith(place) && rest.test(path.slice(place.length))
  )?.kind;
}

/** Refusals for paths that cannot all exist on every file system: as files, or as a file and a folder. */
export function collisions(paths: readonly string[]): Refusal[] {
  const taken = new Map<string, { spelling: string; path: string; isFile: boolean }>();
  const refusals: Refusal[] = [];
  // An archive need not list its folders, and deep paths imply millions.
  const tally = new Tally();
  for (const path of paths) {
    // From the file upwards, so that the walk can stop at the first folder that is already known.
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const [spelling, isFile] = [path.slice(0, end), end === path.length];
      const other = taken.get(fold(spelling));
      if (!other) {
        if (!isFile) tally.add("folders", 0);
        taken.set(fold(spelling), { spelling, path, isFile });
        continue;
      }
      if (isFile || other.isFile || other.spelling !== spelling) refusals.push(collision(other.path, path));
      break;
    }
  }
  return refusals;
}

export function collision(first: string, second: string): Refusal {
  const message = first === second
    ? `${first} is in the bundle twice`
    : `${first} and ${second} collide where letter case and Unicode form are ignored, or as file and folder`;
  return new Refusal("duplicate-path", message, "Rename one of them at the source.", second);
}

/** Clients load a skill only from `SKILL.md`. The file is carried as it is spelled. */
export function spellingWarnings(paths: readonly string[]): string[] {
  return paths.filter((path) =>
    /^(project-)?skills\/.*\/skill\.md$/is.test(path) && !path.endsWith("/SKILL.md")
  )
    .map((path) => `${path} should be spelled SKILL.md, or agent clients will not load it`);
}

/** The folder of the skill that a path belongs to, or else the path. */
export function skillFolderOrPath(path: string): string {
  return /^(?:skills|project-skills\/[^/]+)\/[^/]+(?=\/)/.exec(path)?.[0] ?? path;
}

/** A unit is a skill with all its files, or any other single file. Its key is the same however a path is spelled. */
export function unitKey(path: string): string {
  return skillFolderOrPath(fold(path));
}

/** The keys of the units that these files or refusals are about. */
export function unitKeys(things: readonly { path?: string }[] = []): Set<string> {
  return new Set(things.map(({ path = "" }) => unitKey(path)));
}

/** Like `unitKeys`, as people know them. */
export function unitNames(things: readonly { path?: string }[]): string[] {
  return [...new Set(things.map(({ path = "" }) => skillFolderOrPath(path)))];
}
