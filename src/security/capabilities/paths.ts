// The paths outside the project that a text names.
import type { Command } from "./commands.ts";

const HOME = /~|\$HOME\b|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE/.source;
const ROOTS = [
  HOME,
  /\$\{?XDG_\w+_HOME\}?|%(?:LOCAL)?APPDATA%|\$env:(?:LOCAL)?APPDATA|[A-Z]:(?=\\{1,2}[A-Z][a-z]{2})/.source,
  /\/(?:etc|var|usr|opt|root|home|Users|tmp|proc|sys|dev|run|mnt|srv|boot|Library|Applications|Volumes)/
    .source,
].join("|");
/** The root comes first, since looking behind at every position takes three times as long. */
const PATH = new RegExp(
  `(${ROOTS})(?<=(?:(?<![\\w./~*:)}\\]<>-])|file://|[\\s\\d]>|>>|:-)\\1)"?((?:[/\\\\]{1,2}(?:[\\w.*@+-]|\\\\ |(?<=Application|Program) (?=[SF]))+){1,30})`,
  "g",
);
/** `Path.home() / ".aws"` and `join(os.homedir(), ".aws")`. */
const HOME_CALL =
  /(?:\b(?:home|homedir|home_dir)\(\)|\benv\.HOME|["'](?:~|HOME)["'][)\]])((?:\s?[,/+]\s?["'][\w./-]{1,80}["']){1,8})/g;
/** These are in the home folder wherever the text says that they are. */
const HOME_ONLY =
  /(?<![\w/\\.)\]}*-])\.(?:ssh|aws|gnupg|kube|netrc|git-credentials|bashrc|zshrc|bash_profile|(?:bash|zsh)_history)\b(?![.-]\w)(?:\/[\w.-]+){0,8}/g;
const EVERYDAY = /^\/dev\/(?:null|std\w+|tty|u?random|zero|fd\/|tcp\/|udp\/)|^\/usr\/bin\/env$/;
const IS_HOME = new RegExp(`^(?:${HOME})$`);

export function findPaths(text: string, commands: readonly Command[]): string[] {
  const named = [...text.matchAll(PATH)]
    // Bundlers take `~/` for the project's own source.
    .filter(({ index }) => !/(?:from|import) \(?["']$|#!$/.test(text.slice(Math.max(0, index - 9), index)))
    .map(([, root = "", rest = ""]) =>
      (IS_HOME.test(root) ? "~" : root) +
      (/^[~/]/.test(root) && rest[0] === "/" ? rest.replace(/\\ /g, " ").replace(/\\.*/, "") : rest)
    );
  const joined = Array.from(
    text.matchAll(HOME_CALL),
    ([, rest]) => `~/${rest!.match(/[\w.-]+/g)?.join("/")}`,
  );
  // In prose, `../` is mostly a link between a catalog's files.
  const operands = commands.flatMap(({ args }) => args).flatMap((arg) =>
    /^(?:~|\$HOME|\$\{HOME\})\/?$/.test(arg) ? "~" : /^@?(\.\.\/[\w./*-]*[\w*])$/.exec(arg)?.[1] ?? []
  );
  return [...named, ...joined, ...operands, ...(text.match(HOME_ONLY) ?? []).map((path) => `~/${path}`)]
    .map((path) => path.replace(/[/\\]+/g, "/").replace(/(?<![./])[./]+$/, ""))
    .filter((path) => !EVERYDAY.test(path));
}
