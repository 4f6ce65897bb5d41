// Between what a person types, what the lock stores and the paths of this machine. For the launcher.
import { isAbsolute, join, relative, resolve } from "pathe";
import { inputNotFound, Refusal } from "../../refusal.ts";
import { isWithin, tryRealPath } from "../../store/paths.ts";
import { attempt, peekStat } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { shellQuote } from "../../text/strings.ts";
import type { FetchRequest } from "./request.ts";
import { checkSource, COMMIT_ID, invalidSource, localPath, publicUrl, sourceKind } from "./source.ts";

type ParsedSource = Pick<FetchRequest, "source" | "privateUrl" | "folder">;

const SHORTHAND = /^[a-z\d][\w-]*\/[\w.-]*[\w-]$/i;
/** A forge's page of a folder or a file, as in `https://github.com/acme/skills/tree/main/pdf`. */
const FOLDER_PAGE = /^(https:\/\/(?:github|gitlab)\.com\/.+?\/.+?)(?:\/-)?\/(?:tree|blob)\/([^/?#]+)([^?#]*)/;

function decodePath(path: string): string {
  return attempt(() => decodeURIComponent(path)) ?? path;
}

function notFound(text: string): Refusal {
  const [, repository, mark, rest] = /^([a-z\d][\w-]*\/[\w.-]+)([/@])(.+)$/i.exec(text) ?? [];
  if (!repository) return inputNotFound(text);
  const words = mark === "@" ? [`${repository}#${rest}`] : [repository, "--include", rest!];
  const hint = `Check the path. If it is on GitHub, run \`keryx add ${words.map(shellQuote).join(" ")}\`.`;
  return new Refusal("input-not-found", `${text} does not exist`, hint, text);
}

/** Where a stored path is on this machine. Every worktree finds the same neighbours. */
export function resolveLocal(path: string, { home, project, mainProject }: Roots): string {
  if (path.startsWith("~")) return join(home, path.slice(1));
  return resolve(path.startsWith("..") ? mainProject : project, path);
}

/** A path that holds for a teammate too, and does not give away the home folder. */
function portablePath(typed: string, roots: Roots): string {
  const isFromHome = /^~(\/|$)/.test(typed);
  const path = tryRealPath(isFromHome ? resolveLocal(typed, roots) : resolve(roots.cwd, typed));
  const home = tryRealPath(roots.home);
  if (isWithin(roots.project, path)) return `./${relative(roots.project, path)}`;
  const isRelative = !isFromHome && !isAbsolute(typed);
  if (home !== "/" && isWithin(home, path) && !(isRelative && isWithin(home, roots.mainProject))) {
    return `~/${relative(home, path)}`;
  }
  return isRelative ? relative(roots.mainProject, path).replace(/^(?!\.\.(\/|$))/, "./") : path;
}

function parseLocal(typed: string, isGit: boolean, roots: Roots): string {
  const stored = portablePath(typed, roots);
  const path = resolveLocal(stored, roots);
  const info = peekStat(path);
  if (!info) throw inputNotFound(stored);
  const isBare = peekStat(join(path, "HEAD")) && peekStat(join(path, "objects"));
  return info.isDirectory && (isGit || isBare) ? `file://${stored}` : stored;
}

function parseLocation(text: string, hasRef: boolean, roots: Roots): string {
  if (/^file:\/\//i.test(text)) {
    const path = text.replace(/^file:\/\/(localhost(?=\/))?(\/(?=[A-Za-z]:))?/i, "");
    return parseLocal(decodePath(path), true, roots);
  }
  if (localPath(text) || (text && peekStat(resolve(roots.cwd, text)))) return parseLocal(text, hasRef, roots);
  if (SHORTHAND.test(text) && !/\.(tar\.gz|tgz|zip)$/i.test(text)) {
    return `https://github.com/${text.replace(/\.git$/, "")}.git`;
  }
  if (/^([a-z\d-]+\.)+[a-z]{2,}\/[^:@]+$/i.test(text)) return `https://${text}`;
  if (/^[^:]+$/.test(text)) throw notFound(text);
  return text.replace(/^git\+(?=(ssh|https):)/, "").replace(
    /^\w+(?=:\/\/)/,
    (scheme) => scheme.toLowerCase(),
  );
}

/** Takes credentials out of a web address, and reads a forge's page as its repository, ref and folder. */
function parseUrl({ href, username, password }: URL, ref: string | undefined): ParsedSource {
  const shown = publicUrl(href);
  const [, repository, pageRef, path] = FOLDER_PAGE.exec(shown)?.map(decodePath) ?? [];
  const source = { location: (repository ?? shown).replace(/\/+$/, ""), ref: pageRef ?? ref };
  if (sourceKind(source.location) === "archive") {
    return { source, privateUrl: shown === href ? undefined : href };
  }
  // git appends its own paths to an address, so it can use a login but no parameter.
  const withLogin = source.location.replace("://", () => `://${username}${password && `:${password}`}@`);
  return {
    source,
    privateUrl: username || password ? withLogin : undefined,
    folder: path?.replace(/^\/|\/$/g, "") || undefined,
  };
}

/** Reads `<source>[#ref]`. A path that exists is taken before `owner/repo`. */
export function parseSource(text: string, roots: Roots): ParsedSource {
  // Cut there, a password would end up in the path or the ref.
  if (/^[\w+]+:\/\/[^/:#?]+:(?!\d+\/)[^/#?]*[/#?].*@/s.test(text)) {
    throw invalidSource(
      text,
      "has a password that is not percent-encoded",
      "Use a git credential helper instead.",
    );
  }
  const hash = peekStat(resolve(roots.cwd, text)) ? -1 : text.indexOf("#");
  const ref = hash < 0 ? undefined : text.slice(hash + 1);
  const location = parseLocation(hash < 0 ? text : text.slice(0, hash), hash >= 0, roots);
  const isWeb = /^https?:\/\//.test(location) && URL.canParse(location);
  const parsed = isWeb ? parseUrl(new URL(location), ref) : { source: { location, ref } };
  const { source } = parsed;
  if (source.ref && COMMIT_ID.test(source.ref.toLowerCase())) source.ref = source.ref.toLowerCase();
  checkSource(source);
  return parsed;
}
