import { removeSource } from "../../bundle/sync/remove.ts";
import type { Context } from "../command.ts";
import { finish } from "./finish.ts";
import { toOptions } from "./options.ts";

export async function remove(
  input: { name: string; dryRun: boolean; json: boolean },
  context: Context,
): Promise<number> {
  const options = toOptions({ ...input, force: [] }, context);
  return finish(context, await removeSource(context, input.name, options), options);
}
