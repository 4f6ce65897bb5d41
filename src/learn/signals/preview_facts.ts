import type { Facts, Observation } from "../capture/event.ts";
import { describeShellCall } from "../capture/shell_call.ts";
import { parseCommandLine } from "../../text/shell/parse.ts";

const READER = { places: { projects: [], home: "" }, parse: parseCommandLine };

/** Events from the public implementation have no facts. Their previews still show edits and test runs. */
export class PreviewFacts {
  private readonly known = new Map<string, Facts | undefined>();

  of({ event, edit, inputPreview: input, outputPreview: output }: Observation): Facts | undefined {
    if (typeof input !== "string") return undefined;
    if (edit) return { files: /"(?:file_?path|path)":"([^"]+)"/i.exec(input)?.slice(1) };
    if (input.startsWith("{") || !/test|spec|phpunit/.test(input)) return undefined;
    // Durations differ in every run, and would make each one new.
    const text = String(output ?? "").replace(/[\d.]+ ?(m?s)\b/g, "1$1");
    const key = `${event}\n${input}\n${text}`;
    if (!this.known.has(key)) {
      this.known.set(key, describeShellCall(input, { event, output: text, exitCode: 0 }, READER)?.facts);
    }
    return this.known.get(key);
  }
}
