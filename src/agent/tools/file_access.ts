// Where the file tools may go. The command's own grant is wider, since it also writes keryx's stores.
import { join, relative, resolve } from "pathe";
import { STEERING_PLACES, steersAnAgent } from "../../clients/files.ts";
import { Refusal, unlessRefused } from "../../refusal.ts";
import type { Mount } from "../../store/mounts.ts";
import { isWithin } from "../../store/paths.ts";
import { System } from "../../store/system.ts";

/** keryx's stores, whichever project or home they belong to, and their short names on Windows. */
const STORE = /^(\.metaproject|\.keryx|(metapr|keryx)~\d)$/;

interface FileAccessRules {
  /** A real path. */
  root: string;
  /** Folders outside `root` that may be read, such as the user's skills. */
  readable?: readonly Omit<Mount, "access">[];
  /** Folders that stay closed even where `root` holds them, but for what `readable` names. */
  closed?: readonly string[];
  /** keryx's stores. A link in one may give its files another name. */
  stores?: readonly string[];
  /** Git's folders, which need not be named `.git`. */
  git?: readonly string[];
}

/** As a file system that ignores case, a trailing dot or space, and a `:stream`, would see the path. */
function folded(path: string): string {
  return path.normalize("NFKC").toLowerCase().replace(/\p{Cf}/gu, "").split("/")
    .map((name) => name.replace(/(?<=.):.*/s, "").replace(/(?<![. ])[. ]+$/, "")).join("/");
}

/** Large, and nothing in them is loaded as knowledge or settings. */
const NOT_SEARCHED_FOR_LINKS = new Set(["node_modules", "worktrees", "sessions", ".git"]);

/**
 * The real places that `paths` stand for: their own, and wherever a link in them leads, even to a file that is
 * not there yet. A link that leaves the system's bounds is left out, since nothing can be written through it.
 */
function linkTargets(system: System, paths: readonly string[]): string[] {
  const places = new Set<string>();
  function follow(path: string): void {
    const real = system.locate(path);
    if (places.has(real)) return;
    places.add(real);
    if (!system.stat(path)?.isDirectory) return;
    for (const entry of system.walk(path, ({ path: below }) => !NOT_SEARCHED_FOR_LINKS.has(below))) {
      if (entry.kind === "symlink") unlessRefused(() => follow(join(path, entry.path)));
    }
  }
  for (const path of paths) unlessRefused(() => follow(path));
  return [...places];
}

function outside(given: string): Refusal {
  return new Refusal("outside-project", `${given} is outside the project`, "File tools stay in the project.");
}

export class FileAccess {
  readonly system: System;
  readonly root: string;
  /** Further files that steer an agent, such as a hook's script. */
  readonly steering = new Set<string>();

  constructor(private readonly rules: FileAccessRules) {
    this.root = rules.root;
    this.system = new System([
      { path: this.root, real: this.root, access: "write" },
      ...(rules.readable ?? []).filter(({ path }) => !isWithin(this.root, path))
        .map((mount) => ({ ...mount, access: "read" as const })),
    ]);
  }

  /** Relative inside the root. */
  name(path: string): string {
    return isWithin(this.root, path) ? relative(this.root, path) || "." : path;
  }

  isClosed(real: string): boolean {
    const { closed = [], readable = [] } = this.rules;
    return closed.some((dir) => isWithin(folded(dir), folded(real))) &&
      !readable.some((mount) => isWithin(mount.real, real));
  }

  /** The absolute path, once it is known to stay inside. */
  forReading(given: string): string {
    const path = resolve(this.root, given);
    const inside = [this.root, ...(this.rules.readable ?? []).map((mount) => mount.path)];
    if (inside.some((dir) => isWithin(dir, path)) && !this.isClosed(this.system.locate(path))) return path;
    throw outside(given);
  }

  /** The real path: a link is judged by where it leads as well as by its own name. */
  forWriting(given: string): { path: string; steers: boolean } {
    const named = resolve(this.root, given);
    if (!isWithin(this.root, named)) throw outside(given);
    const path = this.system.locate(named, "write");
    const names = [named, path].flatMap((it) => folded(relative(this.root, it)).split("/"));
    const { closed = [], stores = [], git = [] } = this.rules;
    // Links are looked for at each write, since a checkout may have brought new ones.
    const within = (places: readonly string[]) =>
      [...places, ...linkTargets(this.system, places.filter((it) => isWithin(this.root, it)))]
        .some((place) => [named, path].some((it) => isWithin(folded(place), folded(it))));
    if (names.some((name) => STORE.test(name)) || within([...closed, ...stores])) {
      throw new Refusal(
        "protected-path",
        `${given} is part of keryx's knowledge, decisions or settings`,
        "Only a person changes those. Propose knowledge with slate_write_seed.",
      );
    }
    if (names.includes(".git") || git.some((dir) => isWithin(folded(dir), folded(path)))) {
      throw new Refusal("protected-path", `${given} belongs to git`, "Use a git command.");
    }
    const top = this.system.list(this.root).map(({ name }) => name).filter((it) => steersAnAgent(folded(it)));
    const known = [...top, ...STEERING_PLACES].map((name) => join(this.root, name));
    const steers = names.some((name) => steersAnAgent(name)) || within(known) ||
      [...this.steering].some((file) => this.leadsTo(file, path));
    return { path, steers };
  }

  private leadsTo(file: string, real: string): boolean {
    try {
      return folded(this.system.locate(file)) === folded(real);
    } catch {
      // It lies outside, or is no path at all, as most words of a hook's command are not.
      return false;
    }
  }
}
