// What `git config <key>` prints, worked out from git's files. For the launcher, which can read them all.
import { dirname, isAbsolute, join, resolve } from "pathe";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { escapeRegExp } from "../text/strings.ts";
import { type GitConfig, isRemoteUrl, lastValue, parseGitConfig } from "./git_config.ts";
import type { Env } from "./host.ts";
import { tryRealPath } from "./paths.ts";
import { peekText } from "./peek.ts";
import type { Roots } from "./roots.ts";

/** As in git. */
const MAX_INCLUDE_DEPTH = 10;
/** Files that include each other several times multiply at each level. */
const MAX_INCLUDES = 100;

const isTrue = (value = "") => /^(?:true|yes|on|[1-9]\d*)$/i.test(value);

/** A file that cannot be read only costs its settings. */
function readConfigFile(path: string): GitConfig {
  return parseGitConfig(peekText(path, MAX_EDITED_FILE_BYTES) ?? "");
}

/** git's own globs, which know no braces and match hidden names. */
function matchesGlob(glob: string, text: string, flags = ""): boolean {
  const source = glob.replace(/(?<=^|\/)\*\*(?:\/|$)|\*+|\?|\[[!^]?[^\]]+\]|\\?./gs, (part, at: number) => {
    if (part === "**/") return "(?:.*/)?";
    if (part === "**" && at === glob.length - 2 && (glob[at - 1] ?? "/") === "/") return ".*";
    if (part[0] === "*") return "[^/]*";
    if (part === "?") return "[^/]";
    return part[0] === "[" && part.length > 1 ? part.replace(/^\[!/, "[^") : escapeRegExp(part.at(-1)!);
  });
  try {
    return new RegExp(`^${source}$`, flags).test(text);
  } catch {
    // A range such as `[z-a]` matches nothing.
    return false;
  }
}

/** Whether the condition of an `includeIf` in `file` holds. */
function holds(condition: string, file: string, { git, home }: Roots, remoteUrls: () => string[]): boolean {
  const [, kind, pattern = ""] =
    /^(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):(.*)$/s.exec(condition) ?? [];
  if (!kind || !git) return false;
  if (kind.startsWith("hasconfig")) return remoteUrls().some((url) => matchesGlob(pattern, url));
  const glob = pattern.endsWith("/") ? `${pattern}**` : pattern;
  if (kind === "onbranch") {
    const branch = /^ref: *refs\/heads\/(.+)/.exec(peekText(join(git.gitDir, "HEAD"), 4096) ?? "")?.[1];
    return branch !== undefined && matchesGlob(glob, branch);
  }
  const base = glob.startsWith("~/") ? home : glob.startsWith("./") ? dirname(tryRealPath(file)) : undefined;
  const whole = base
    ? tryRealPath(base).replace(/[*?[\\]/g, "\\$&").replace(/\/$/, "") + glob.slice(1)
    : isAbsolute(glob)
    ? glob
    : `**/${glob}`;
  return [git.gitDir, tryRealPath(git.gitDir)].some((dir) =>
    matchesGlob(whole, dir, kind === "gitdir" ? "" : "i")
  );
}

/** Each config file and its entries, weakest first. */
function listSources({ git, home, cwd }: Roots, env: Env): [string, GitConfig][] {
  const read = (
    path: string,
  ): [string, GitConfig] => [resolve(cwd, path), readConfigFile(resolve(cwd, path))];
  const system = isTrue(env.GIT_CONFIG_NOSYSTEM) ? [] : [env.GIT_CONFIG_SYSTEM ?? "/etc/gitconfig"];
  const global = env.GIT_CONFIG_GLOBAL === undefined
    ? [join(env.XDG_CONFIG_HOME || join(home, ".config"), "git/config"), join(home, ".gitconfig")]
    : [env.GIT_CONFIG_GLOBAL];
  const sources = [...system, ...global, ...git ? [join(git.commonDir, "config")] : []].map(read);
  if (git && isTrue(lastValue(sources.at(-1)![1], "extensions.worktreeconfig"))) {
    sources.push(read(join(git.gitDir, "config.worktree")));
  }
  const inEnv: GitConfig = [];
  for (let at = 0, key; at < Number(env.GIT_CONFIG_COUNT) && (key = env[`GIT_CONFIG_KEY_${at}`]); at++) {
    inEnv.push([
      key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase()),
      env[`GIT_CONFIG_VALUE_${at}`] ?? "",
    ]);
  }
  return [...sources, [join(cwd, "environment"), inEnv]];
}

/** Never throws. `key` is in lower case. */
export function findGitSetting(key: string, roots: Roots, env: Env): string | undefined {
  const sources = listSources(roots, env);
  const expandAll = (remoteUrls: () => string[]): GitConfig => {
    let includes = 0;
    const expand = (file: string, config: GitConfig, depth: number): GitConfig =>
      config.flatMap((entry) => {
        const include = /^include(?:if\.(.*))?\.path$/s.exec(entry[0]);
        if (!include) return [entry];
        if (include[1] !== undefined && !holds(include[1], file, roots, remoteUrls)) return [];
        if (depth === MAX_INCLUDE_DEPTH || ++includes > MAX_INCLUDES) return [];
        const path = resolve(dirname(file), entry[1].replace(/^~(?=\/)/, () => roots.home));
        return expand(path, readConfigFile(path), depth + 1);
      });
    return sources.flatMap(([file, config]) => expand(file, config, 0));
  };
  let urls: string[] | undefined;
  const remoteUrls = () =>
    urls ??= expandAll(() => []).filter(([key]) => isRemoteUrl(key)).map(([, url]) => url);
  return lastValue(expandAll(remoteUrls), key);
}
