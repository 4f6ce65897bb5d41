// Each skill, agent or rule is pinned by one source. Pure.
import { Refusal } from "../../refusal.ts";
import { foldersAbove } from "../../store/journal_files.ts";
import { shellQuote } from "../../text/strings.ts";
import { fold } from "../format/paths.ts";
import { withoutRefused } from "../install/skip_refused.ts";
import { skillFolders } from "../lock/files.ts";
import type { LockedSources } from "../lock/lock.ts";
import type { Goal } from "./goal.ts";

export class Owners {
  /** Source names, by folded file or skill folder. */
  private readonly names = new Map<string, string>();

  /** A source keeps what it has pinned for as long as it offers it. */
  constructor(sources: LockedSources, goals: readonly Goal[]) {
    for (const [name, { files }] of sources) {
      const goal = goals.find(({ incoming }) => incoming.bundleId === name);
      const offered = goal?.incoming.items.map(({ path }) => path) ?? Object.keys(files);
      this.assign(name, offered.filter((path) => Object.hasOwn(files, path)));
    }
  }

  find(path: string): string | undefined {
    return [fold(path), ...foldersAbove(fold(path))].map((part) => this.names.get(part)).find(Boolean);
  }

  /** Refuses those of the goal's units that another source has, and gives it the others. */
  claim(goal: Goal): Goal {
    const { bundleId, items } = goal.incoming;
    const paths = items.map(({ path }) => path);
    const skills = skillFolders(paths);
    const refusals = new Map<string, Refusal>();
    for (const path of paths) {
      const owner = this.find(path);
      if (!owner || owner === bundleId) continue;
      const unit = skills.find((folder) => path.startsWith(`${folder}/`)) ?? path;
      const quoted = shellQuote(owner);
      const message = `${unit} of ${bundleId} is already pinned by ${owner}`;
      const hint = `To take it from ${bundleId}, first run \`keryx remove ${quoted}\`. ` +
        `If ${bundleId} is ${owner} at a new address, add it with --name ${quoted}.`;
      refusals.set(unit, new Refusal("duplicate-name", message, hint, unit));
    }
    const incoming = withoutRefused(goal.incoming, [...refusals.values()]);
    this.assign(bundleId, incoming.items.map(({ path }) => path));
    return { ...goal, incoming };
  }

  private assign(name: string, paths: readonly string[]): void {
    for (const path of [...paths, ...skillFolders(paths)]) this.names.set(fold(path), name);
  }
}
