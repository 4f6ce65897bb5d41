// The environment and memory of a process hold the service's secrets, and /proc shows both to the same user.
// Paths are judged as text, without knowing the current folder, so a link that leads there is not seen.
import picomatch from "picomatch/posix.js";

export interface Path {
  text: string;
  /** Whether the shell expands it. */
  isPattern?: boolean;
}

/** These show names and sizes, and no content. */
const LISTS_ONLY = new Set(["ls", "du", "df", "stat", "echo", "find"]);
const REASON = "The environment and memory of a process may not be read";

function mayBe(step: string, isPattern: boolean | undefined, ...names: string[]): boolean {
  if (!isPattern) return names.includes(step);
  // A bracket expression counts as any text: its dialects differ.
  return names.some((name) => picomatch.isMatch(name, step.replace(/\[.*\]/s, "*"), { noext: true }));
}

/** Whether the path may be the root, or lie in /proc. /dev/fd is a link into it, and `..` may lead anywhere. */
function mayReachProc({ text, isPattern }: Path): boolean {
  const steps = text.split("/").filter((step) => step !== "" && step !== ".");
  const isUp = (step: string) => step === ".." || step[0] === "~" || (isPattern && /^\.[.]?[*?[]/.test(step));
  const mayBeTop = (at: number) => at === 0 ? text.startsWith("/") : isUp(steps[at - 1]!);
  return mayBeTop(steps.length) ||
    steps.some((step, at) => mayBeTop(at) && mayBe(step, isPattern, "proc", "dev"));
}

/** Why this file may not be read. */
export function refuseFile(path: Path): string | undefined {
  const name = path.text.split("/").at(-1) || ".";
  const isSecret = name === "environ" ||
    (mayBe(name, path.isPattern, "environ", "mem") && mayReachProc(path));
  return isSecret ? REASON : undefined;
}

/** Why this folder may not be searched or entered. */
export function refuseFolder(path: Path): string | undefined {
  return path.text !== "/dev/null" && mayReachProc(path)
    ? `${REASON}, and ${path.text} may lead to /proc. Name another folder, by its absolute path`
    : undefined;
}

function readsFolders(program: string, args: readonly Path[]): boolean {
  if (!/^[ef]?grep$/.test(program)) return ["cd", "rg", "diff", "git"].includes(program);
  return args.some(({ text }) => /^(-\w*[rd]|--(rec|di))/.test(text));
}

/** Why the program may not have these arguments. */
export function refusePaths(program: string, args: readonly Path[]): string | undefined {
  if (LISTS_ONLY.has(program)) {
    // An option can still name a file to read, as `--files0-from` does.
    return args.some(({ text }) => /^--?f/.test(text)) ? args.map(refuseFile).find(Boolean) : undefined;
  }
  const follows = program === "rg" ? /^(-\w*L|--follow)/ : /^(-\w*R|--der)/;
  if (/^(rg|[ef]?grep)$/.test(program) && args.some(({ text }) => follows.test(text))) {
    return `${REASON}, and a link may lead to /proc. Search without following links`;
  }
  const goesHome = program === "cd" && args.every(({ text }) => text.startsWith("-"));
  const folders = goesHome ? [{ text: "~" }] : readsFolders(program, args) ? args : [];
  return [...args.map(refuseFile), ...folders.map(refuseFolder)].find(Boolean);
}
