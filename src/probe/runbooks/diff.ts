import { structuredPatch, type StructuredPatchHunk } from "diff";

/** What differs between two texts, whatever their line ends. Undefined if that is over 2,000 lines. */
export function diffHunks(before: string, after: string, context = 4): StructuredPatchHunk[] | undefined {
  const options = { context, stripTrailingCr: true, maxEditLength: 2000 };
  return structuredPatch("", "", before, after, "", "", options)?.hunks;
}
