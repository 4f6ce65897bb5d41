// What is kept of prompts between runs, so that a repetition is seen after its first transcript is gone.
import type { Host } from "../../store/host.ts";
import { promptTracesPath } from "../../store/layout.ts";
import { readRecord } from "../../store/records.ts";
import type { Statement } from "./statements.ts";
import { type PromptTraces, promptTracesSchema } from "./schema.ts";

/** The newest are kept. A person who types 100 prompts a day takes months to reach it. */
const MAX_TRACES = 20_000;

export function readTraces({ system, roots }: Host): PromptTraces {
  return readRecord(system, promptTracesPath(roots), { schema: promptTracesSchema }) ??
    { schemaVersion: 1, sizes: {}, traces: [] };
}

export function saveTraces(
  { system, roots }: Host,
  stored: PromptTraces,
  statements: readonly Statement[],
): void {
  const traces = statements.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)).slice(-MAX_TRACES)
    .map(({ words: _neverStored, ...trace }) => trace);
  system.write(promptTracesPath(roots), `${JSON.stringify({ ...stored, traces })}\n`, { mode: 0o600 });
}
