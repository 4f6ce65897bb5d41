// Earlier releases masked only the secrets that they knew by name or shape.
import type { Facts, Observation } from "./event.ts";
import { ELIDED, Mask } from "./mask.ts";
import { PREVIEW_CHARS } from "./privacy.ts";
import { isRuleName } from "./shell_call.ts";
import { maskSettings } from "./tool_input.ts";

/** The last word of a text that was cut may be the start of a password, and too short to look like one. */
export function withoutCutWord(text: string, limit: number): string {
  if (text.length < limit - 1) return text;
  const start = Math.max(...[" ", "\n", '"'].map((mark) => text.lastIndexOf(mark))) + 1;
  return start < text.length ? text.slice(0, start) + ELIDED : text;
}

function maskFacts(facts: Facts, mask: Mask): Facts {
  const { commands, filters, test, diagnostics, error } = facts;
  const text = (it: string | undefined) => it && mask.text(it);
  const words = (line: string) => mask.words(line.split(" ")).join(" ");
  return {
    ...facts,
    commands: commands?.map(words),
    filters: filters?.map(words),
    test: test && { ...test, failing: text(test.failing) },
    diagnostics: diagnostics?.filter(({ rule }) => isRuleName(rule, mask)).map((it) => (
      {
        ...it,
        message: mask.text(it.message),
        help: text(it.help),
        files: it.files?.map((file) => mask.text(file)),
      }
    )),
    error: error && { ...error, message: mask.text(error.message), names: text(error.names) },
  };
}

/** The event as it would be stored today, as far as its texts still show. */
export function maskOldEvent(event: Observation): Observation {
  if (event.masked) return event;
  const { inputPreview, outputPreview, facts } = event;
  const isCommand = typeof inputPreview === "string" && !inputPreview.startsWith('{"');
  const mask = new Mask([...facts?.commands ?? [], isCommand ? inputPreview : ""].join(" ; "));
  const masked = (stored: string, read: (text: string) => string) => {
    if (typeof stored !== "string") return stored;
    const text = withoutCutWord(stored, PREVIEW_CHARS);
    return text.startsWith('{"') ? maskSettings(text) : read(text);
  };
  return {
    ...event,
    inputPreview: masked(inputPreview, (text) => mask.command(text)),
    outputPreview: outputPreview && masked(outputPreview, (text) => mask.text(text)),
    facts: facts && maskFacts(facts, mask),
  };
}
