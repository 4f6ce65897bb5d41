import { fetchResult, readFetched } from "../../bundle/sources/fetched.ts";
import { addSource } from "../../bundle/sync/add.ts";
import type { Context } from "../command.ts";
import { finish } from "./finish.ts";
import { type SharedInput, toOptions } from "./options.ts";

export async function add(
  input: SharedInput & { source: string; name: string | undefined; include: string[] },
  context: Context,
): Promise<number> {
  const { folder } = fetchResult(context, "");
  const options = toOptions({ ...input, include: [...input.include, ...folder ? [folder] : []] }, context);
  const result = await addSource(context, await readFetched(context, ""), options);
  return finish(context, result, options);
}
