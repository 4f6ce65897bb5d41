// A source as the lock stores it. The launcher loads this file, so it imports no library.
import { Refusal } from "../../refusal.ts";

export interface Source {
  /** A URL, or a path that begins with `/`, `./`, `../` or `~/`. Never holds a credential or the home path. */
  location: string;
  /** A branch, tag or commit. Without one, the repository's default branch. */
  ref?: string;
}

/** One state of a source: a git commit, or the digest of an archive's or a folder's files. */
export interface Pin {
  commit?: string;
  digest?: string;
}

export type SourceKind = "git" | "archive" | "path";

const MAX_LOCATION = 4096;
const PATH = /^(\/(?!\/)|(\.\.?|~)(\/|$)|[A-Za-z]:\/)/;
/** Neither a user nor a host may begin with `-`, which ssh would take for an option. */
const LOGIN = String.raw`(\w[\w.+@-]*@)?(\w[\w.-]*|\[[\da-fA-F:]+\])`;
const SSH_URL = new RegExp(String.raw`^ssh://${LOGIN}(:\d+)?/[^\s-]\S*$`);
/** `git@host:path`. A second colon would make it a transport helper, as in `ext::`. */
const SCP_FORM = new RegExp(String.raw`^${LOGIN}:(?!//)[^\s:@-][^\s:@]*$`);
const ARCHIVE = /\.(tar\.gz|tgz|zip)$|\/(tarball|zipball|tar\.gz|zip)\/(?!.*\.git$)./i;
/** In an archive's address, as in `house-1.2.0.tar.gz` and `download/v2/house.zip`. */
const VERSION = /(^|[-_/])(v\d+(\.\d+)*|\d+(\.\d+)+)(-(alpha|beta|rc)\.?\d*)?(?=$|[./])/g;
/** git's rules for a ref's name, and no leading `-` or `+`, which would be an option or a forced refspec. */
const BAD_REF = /^[-+/]|^@?$|[\s\p{C}~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[./]$/u;
/** Any other parameter of a URL may be a token. */
const PUBLIC_PARAMETER = /^(ref|ref_type|sha|at|tag|branch|path|prefix|format|v|version)$/i;

export const COMMIT_ID = /^([\da-f]{40}|[\da-f]{64})$/;

export function pinId({ commit, digest }: Pin): string {
  return commit ?? digest ?? "";
}

/** The URL without a user, a password or a token. */
export function publicUrl(given: string): string {
  const url = new URL(given);
  url.username = url.password = url.hash = "";
  for (const name of [...url.searchParams.keys()]) {
    if (!PUBLIC_PARAMETER.test(name)) url.searchParams.delete(name);
  }
  return url.href.replace(/\?$/, "");
}

/** For text that may be a URL of any shape, or quote one. */
export function hideCredentials(text: string): string {
  return text.replace(/(\b[\w+]+:\/\/).*@|[^\s:/]+:\S*@/gs, "$1").replace(/\?[^\s']+/g, "");
}

export function invalidSource(location: string, problem: string, hint?: string): Refusal {
  return new Refusal(
    "invalid-source",
    `${JSON.stringify(hideCredentials(location).slice(0, 200))} ${problem}`,
    hint ?? "Name a git URL (https, ssh or file), owner/repo, an https archive, a folder or a bundle.",
  );
}

/** Whether the URL is encrypted, or stays on this machine. */
function isSecure({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** The path in a location on this machine: a folder, a file or a `file://` repository. */
export function localPath(location: string): string | undefined {
  const path = location.replace(/^file:\/\//, "");
  return PATH.test(path) ? path : undefined;
}

/** Refuses every other form, so that nothing else reaches git or the network. */
export function sourceKind(location: string): SourceKind {
  if (location.length > MAX_LOCATION) {
    throw invalidSource(`${location.slice(0, 8)}…`, `is longer than ${MAX_LOCATION} characters`);
  }
  if (/\p{C}/u.test(location)) throw invalidSource(location, "holds a control character");
  if (localPath(location)) return location.startsWith("file:") ? "git" : "path";
  if (SSH_URL.test(location) || SCP_FORM.test(location)) return "git";
  if (!/^(https?|git):\/\/[\w[][^\s\\]*$/.test(location) || !URL.canParse(location)) {
    throw invalidSource(location, "is not a source that keryx can fetch");
  }
  const url = new URL(location);
  if (!isSecure(url)) throw invalidSource(location, "is not encrypted", "Use its https or ssh address.");
  if (publicUrl(location) !== url.href) {
    throw invalidSource(location, "holds a credential", "Remove it, and use a git credential helper.");
  }
  const isArchive = ARCHIVE.test(url.pathname) || url.searchParams.has("format");
  return isArchive && url.protocol !== "git:" ? "archive" : "git";
}

/** Checks a source and its pin, which may come from a stranger's lock. */
export function checkSource({ location, ref }: Source, pin?: Pin): SourceKind {
  const kind = sourceKind(location);
  if (ref !== undefined && kind !== "git") {
    throw invalidSource(location, "is not a git repository, so it has no refs", "Leave out the #ref.");
  }
  if (ref !== undefined && (ref.length > 255 || BAD_REF.test(ref))) {
    throw invalidSource(
      ref.slice(0, 256),
      "cannot be the name of a ref",
      "After #, name a branch, a tag or a commit.",
    );
  }
  const [field, other] = kind === "git" ? ["commit", "digest"] as const : ["digest", "commit"] as const;
  if (pin && (!COMMIT_ID.test(pin[field] ?? "") || pin[other] !== undefined)) {
    throw invalidSource(location, `is not pinned by a full ${field}`, "Pin it again with `keryx add`.");
  }
  return kind;
}

export function describeSource({ location, ref }: Source): string {
  return ref === undefined ? location : `${location}#${ref}`;
}

/** Whether two locations name one repository, or two versions of one archive. */
export function isSameSource(a: string, b: string): boolean {
  const [first, second] = [a, b].map((location) => {
    const [, origin, path = ""] = /^(\w+:\/\/[^/]*)?([^?]*)/.exec(location)!;
    return (origin ?? "") + (ARCHIVE.test(path) ? path.replace(VERSION, "") : path.replace(/\.git$/, ""));
  });
  const query = (location: string) => location.replace(/^[^?]*/, "");
  return first === second && query(a) === query(b);
}

/** The name of the repository, folder or file. In a forge's archive URL, that of the repository. */
export function sourceName({ location }: Source): string {
  const path = location.replace(/\?.*/, "");
  const forge = /^https?:\/\/[^/]+\/.*?([^/]+)\/(-\/)?(archive|get|tarball|zipball|tar\.gz|zip)\/./.exec(
    path,
  );
  const last = path.replace(/\/?(\.git|\.tar\.gz|\.tgz|\.zip)?\/*$/i, "").split(/[/:]/).at(-1)!;
  const name = ARCHIVE.test(path) ? forge?.[1] ?? last.replace(VERSION, "") : last;
  return name.replace(/^[.~]+/, "") || "source";
}

/** Where an archive may come from: its own host, and for GitHub the hosts that serve its downloads. */
export function downloadOrigins(location: string): string[] {
  const { origin } = new URL(location);
  const github = ["codeload.github.com", "release-assets.githubusercontent.com"];
  const isGitHub = /^https:\/\/(api\.)?github\.com$/.test(origin);
  return [origin, ...isGitHub ? github.map((host) => `https://${host}`) : []];
}
