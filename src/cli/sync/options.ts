import { relative } from "pathe";
import type { SyncOptions } from "../../bundle/sync/state.ts";
import { ownCopies } from "../../integrations/ledger.ts";
import { isWithin } from "../../store/paths.ts";
import type { Context } from "../command.ts";

export interface SharedInput extends SyncOptions {
  json: boolean;
}

export interface Options extends SharedInput {
  /** The edited client copies to overwrite, by path in the project. */
  overwrite: string[];
  verify?: boolean;
}

/** A path that the shell completed is from the current folder. Any other is left as it is. */
function toProjectPath(given: string, { path, roots, system }: Context): string {
  const full = path(given);
  const isThere = isWithin(roots.project, full) && system.allows(full, "read") && system.kind(full);
  return isThere ? relative(roots.project, full) : given.replace(/^\.\//, "");
}

/** Sorts the `--force` paths into the store's, however they are written, and the clients'. */
export function toOptions<Input extends SharedInput>(input: Input, context: Context): Input & Options {
  const isCopy = input.force.length > 0 ? ownCopies(context) : () => false;
  const { overwrite = [], inStore = [] } = Object.groupBy(
    input.force.map((path) => toProjectPath(path, context).normalize("NFC")),
    (path) => isCopy(`${context.roots.project}/${path}`) ? "overwrite" : "inStore",
  );
  const force = inStore.map((path) => path.replace(/^(project:|\.metaproject\/)/, ""));
  return { ...input, force, overwrite, progress: context.out.progress };
}
