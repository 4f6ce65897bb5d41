// Decides what text may reach the disk: no place that names a person, no secret, no more than a line.
import { basename, isAbsolute, normalize, relative, resolve } from "pathe";
import { scanText } from "../../security/scan.ts";
import { isWithin } from "../../store/paths.ts";
import type { Roots } from "../../store/roots.ts";
import { clip, shorten } from "../../text/strings.ts";
import type { CallError } from "./event.ts";
import { withoutCloudIds } from "./cloud_ids.ts";
import type { Mask } from "./mask.ts";

export const PREVIEW_CHARS = 200;
/** How much is scanned before the cut. No secret that begins inside a preview needs more to be known. */
export const SCANNED_CHARS = 4096;

/** Home folders of any user, also as clients spell them in their own folder names. */
const ANY_HOME =
  /(?:(?<![\w.])(?:[A-Z]:|\/var|\/mnt\/[a-z]|\/System\/Volumes\/Data)?(?:[\\/]{1,2}(?:home|Users)[\\/]{1,2}|-(?:home|Users)-)|%2F(?:home|Users)%2F)[^\s\\/"':;,)]+/g;
const EMAIL =
  /(?<![\w.+:-])(?!git@)[\w.+-]{1,64}@[A-Za-z][\w-]{0,62}(?:\.[\w-]{1,63}){0,4}\.[A-Za-z]{2,}(?![\w-])/g;
/** Logins that name no person, and are everyday words in commands. */
const COMMON_LOGIN =
  /^(?:.{0,2}|root|user|admin|dev|developer|home|app|node|test|tmp|work|build|runner|ubuntu|debian|docker|deploy|git|vscode|agent|claude|project|workspace)$/i;
/** A shorter login, such as `max` or `mark`, may be a word. It is replaced only where a login stands. */
const DISTINCT_LOGIN_CHARS = 5;
const NAME_CHAR = /[\w-]/;

export interface Places {
  /** The spellings of the project's top folder. */
  projects: readonly string[];
  home: string;
}

/** `alias` is the project's folder as a client spells it, which may go through a link. */
export function findPlaces({ project, mainProject, home }: Roots, alias = project): Places {
  return { projects: [...new Set([project, mainProject, alias])], home };
}

type Masker = (text: string) => string;

/** For a path that a client names as one: a file or a folder, and so no password. */
const unmasked: Masker = (path) => path;

function replaceFolder(text: string, folder: string, replacement: string): string {
  if (folder.length <= 1) return text;
  // `/srv/app-old` is not in `/srv/app`, and neither is `vendor/srv/app`.
  return text.split(folder).reduce((done, rest) => {
    const whole = !NAME_CHAR.test(rest.charAt(0)) && !/(?<!(?:^|\s)-)\w$/.test(done.slice(-3));
    return done + (whole ? replacement : folder) + rest;
  });
}

/** A key that nothing names as one. Its letters change case, or give way to digits, far more often than a name's. */
function withoutKey(run: string): string {
  const changes = run.match(/[a-z]+|[A-Z]+|\d+/g)!.length;
  return /[a-z]/.test(run) && /[A-Z]/.test(run) && /\d/.test(run) && changes > run.length * 0.45
    ? "<key>"
    : run;
}

function withoutLogin(text: string, login: string): string {
  if (!text.includes(login) || COMMON_LOGIN.test(login)) return text;
  return text.split(login).reduce((done, rest) => {
    const before = done.slice(-8);
    const isWord = !/\w$/.test(before) && !/^\w/.test(rest);
    const isPlaced = /(?:[/~"'=:]|-of-|-[uU] |\b(?:as|user|chown) )$/.test(before) || /^[@/:]/.test(rest);
    return done + (isWord && (isPlaced || login.length >= DISTINCT_LOGIN_CHARS) ? "<user>" : login) + rest;
  });
}

/** Each pattern runs only where it could match: compiling one takes the hook longer than running it. */
function withoutHomes(text: string, home: string): string {
  let placed = replaceFolder(text, home, "~");
  if (placed.includes("-")) placed = placed.replaceAll(`/${home.replace(/[^A-Za-z0-9]/g, "-")}-`, "/~-");
  return placed.includes("home") || placed.includes("Users") ? placed.replace(ANY_HOME, "~") : placed;
}

/** Turns the project into `.`, home folders into `~`, and logins, addresses, ids and keys into placeholders. */
export function scrub(text: string, { projects, home }: Places): string {
  const longestFirst = projects.toSorted((a, b) => b.length - a.length);
  const inProject = longestFirst.reduce((done, project) => replaceFolder(done, project, "."), text);
  const placed = withoutCloudIds(withoutHomes(inProject, home)).replace(/[A-Za-z\d]{20,}/g, withoutKey);
  // An imported session may come from another machine, where its project lay in another home.
  const homes = [home, ...projects.flatMap((it) => /^(?:[A-Z]:)?\/(?:home|Users)\/[^/]+/.exec(it) ?? [])];
  return homes.map((it) => basename(it)).reduce(
    withoutLogin,
    placed.includes("@") ? placed.replace(EMAIL, "<email>") : placed,
  );
}

/** A path relative to the project. Outside it, the absolute path, which only a digest may see. */
export function projectPath(path: string, cwd: string, { projects }: Places): string {
  const full = isAbsolute(path) ? normalize(path) : resolve(cwd, path);
  const [project] = projects.filter((root) => isWithin(root, full)).sort((a, b) => b.length - a.length);
  return project === undefined ? full : relative(project, full) || ".";
}

/** A path as it may be stored: relative to the project, or only its last name. */
export function storedPath(path: string, cwd: string, places: Places): string {
  const found = projectPath(path, cwd, places);
  if (!isAbsolute(found)) return found;
  return scrub(found, places) === "~" ? "~" : basename(found);
}

/** What stands for a preview of this text, if the scanner objects to it. */
export function redaction(text: string): string | undefined {
  const findings = text === "" ? [] : scanText(clip(text, SCANNED_CHARS));
  const finding = findings.find(({ category }) => category === "secret") ?? findings[0];
  return finding && `[redacted:${finding.category}]`;
}

/** Scans first, so that a secret is caught across the cut and before a placeholder changes its shape. */
export function preview(text: string, places: Places, mask: Masker = unmasked): string {
  return redaction(text) ??
    clip(mask(scrub(clip(text, SCANNED_CHARS / 2), places)), PREVIEW_CHARS).replace(/\p{Cs}/gu, "\ufffd");
}

/** The text of a fact, scanned like a preview. Undefined if the scanner objects. */
export function factText(
  text: string,
  places: Places,
  mask: Masker = unmasked,
  max = PREVIEW_CHARS,
): string | undefined {
  return scanText(text).length > 0 ? undefined : shorten(mask(scrub(text, places)), max);
}

/** The error as it may be stored. One that the scanner objects to still counts, but tells nothing. */
export function storedError(error: CallError, places: Places, mask: Mask): CallError {
  const message = factText(error.message, places, (text) => mask.text(text))?.replace(/\p{Cs}/gu, "\ufffd");
  if (message) return { ...error, message };
  return { ...error, message: redaction(error.message) ?? "failed", names: undefined, silent: true };
}
