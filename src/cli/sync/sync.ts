import { syncSources } from "../../bundle/sync/sync.ts";
import { UsageError } from "../../refusal.ts";
import { type Context, kebab } from "../command.ts";
import { check } from "./check.ts";
import { finish } from "./finish.ts";
import { type SharedInput, toOptions } from "./options.ts";

export interface SyncInput extends SharedInput {
  names: string[];
  upgrade: boolean;
  check: boolean;
  sarif: boolean;
  verify: boolean;
  merge: boolean;
}

function requireValidFlags(input: SyncInput): void {
  const usage = (message: string) => new UsageError(message, "See `keryx sync --help`.");
  if (input.names.length > 0 && !input.upgrade) throw usage("A source's name goes with --upgrade");
  if (input.skipRefused && !input.upgrade) throw usage("--skip-refused goes with --upgrade");
  if (input.sarif && !input.check) throw usage("--sarif goes with --check");
  const writing =
    (["upgrade", "verify", "merge", "allowHooks", "allowDowngrade"] as const).find((flag) => input[flag]) ??
      (input.force.length > 0 ? "force" : undefined);
  if (input.check && writing) throw usage(`--check only reads, so it takes no --${kebab(writing)}`);
}

export async function sync(input: SyncInput, context: Context): Promise<number> {
  requireValidFlags(input);
  if (input.check) return check(input, context);
  const options = toOptions(input, context);
  const result = await syncSources(context, {
    ...options,
    upgrade: input.upgrade ? input.names : undefined,
    read: context.fetched.size > 0
      ? async (name) => (await import("../../bundle/sources/fetched.ts")).readFetched(context, name)
      : undefined,
  });
  if (!("needs" in result)) return finish(context, result, options, true);
  context.requestFetch(result.needs);
  return 0;
}
