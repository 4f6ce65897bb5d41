import type { ClientId } from "../../clients/registry.ts";
import { newEntryId, renderEntry } from "../../knowledge/memory/entry.ts";
import { proposeEntry } from "../../knowledge/memory/review.ts";
import { MAX_ENTRY_BYTES } from "../../knowledge/memory/scan.ts";
import { LESSON_TYPE_NOTICE, MEMORY_TYPES, typeFolder } from "../../knowledge/memory/types.ts";
import { addEntry } from "../../knowledge/memory/write.ts";
import { UsageError } from "../../refusal.ts";
import { agentMarker } from "../../security/consent.ts";
import { displayPath, type Scope } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { readInput } from "../stdin.ts";

interface Input {
  type: string;
  slug?: string;
  title: string;
  summary?: string;
  details?: string;
  tag: string[];
  module?: string;
  targetHarness: ClientId[];
  scope: Scope;
  json: boolean;
}

export async function newEntry(input: Input, context: Context): Promise<void> {
  const { out } = context;
  const { title, slug, summary, module, scope } = input;
  const type = MEMORY_TYPES.find((type) => [type, typeFolder(type)].includes(input.type.toLowerCase()));
  if (!type) {
    throw new UsageError(`${input.type} is not a type of entry`, `Use one of: ${MEMORY_TYPES.join(", ")}.`);
  }
  if (title.trim() === "") throw new UsageError("The title is empty", "Give --title a few words.");
  const draft = {
    ...{ type, title, slug, summary, module },
    details: input.details === "-" ? await readInput(context, "-", MAX_ENTRY_BYTES / 2) : input.details,
    tags: input.tag,
    targetHarnesses: input.targetHarness,
    provenance: { source: "keryx memory new", created: context.now() },
  };

  if (type === "lesson" && !input.json) out.note(LESSON_TYPE_NOTICE);
  if (agentMarker(context.env)) {
    const id = proposeEntry(context, scope, draft);
    if (input.json) return out.json({ ok: true, id, scope, status: "proposed" });
    return out.line(
      `Proposed ${id}. It is not recalled until a person accepts it with \`keryx memory review\`.`,
    );
  }
  const added = addEntry(context, scope, newEntryId(draft), renderEntry({ ...draft, status: "accepted" }));
  const path = displayPath(context.roots, added.path);
  if (input.json) out.json({ ok: true, id: added.id, scope, status: "accepted", path });
  else out.line(`Wrote ${path}`);
}
