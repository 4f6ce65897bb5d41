import { fetchSource } from "../../bundle/sources/fetch.ts";
import { failedFetch, type FetchRequest } from "../../bundle/sources/request.ts";
import type { Context, ParsedInput } from "../command.ts";

/** The body of a fetch step. It prints no failure: the command that asked decides what one means. */
export async function fetchStep(input: ParsedInput, context: Context): Promise<void> {
  const request = input.request as FetchRequest;
  const fetching = fetchSource(context, request, context.out.progress);
  context.handBack(await fetching.catch((error) => failedFetch(request, error)));
}
