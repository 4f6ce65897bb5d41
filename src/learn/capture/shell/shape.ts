// The parts of a command line that may be stored. A command can carry a file's content or a person's prose.
import type { CommandLine, Step, Word } from "../../../text/shell/parse.ts";
import { ELIDED } from "../mask.ts";
import { isFilter, isTrivial, runsInlineCode } from "./programs.ts";
import { isFlag, programName, stripWrappers } from "../../../text/shell/wrappers.ts";

const MAX_STEPS = 8;
const MAX_WORDS = 24;
const MAX_WORD_CHARS = 120;

/** Four words, a line break, or a sentence in a script that has no spaces. */
const PROSE = /\n|\S\s+\S+\s+\S+\s+\S|[\u3040-\u9fff]{12}/;

export function wordValues(words: readonly Word[]): string[] {
  return words.map((word) => word.value);
}

/** The words of a step that are text on its way into a file, a program or a message. */
function contentWords(step: Step, next: Step | undefined): Word[] {
  const all = wordValues(step.words);
  const [program, ...args] = step.words.slice(all.length - stripWrappers(all).length);
  const name = programName(program?.value);
  const operands = args.filter(({ value }) => !/^-[\w-]*$/.test(value));
  if (name === "echo" || name === "printf") {
    return step.writesFile || next?.piped || step.nested ? operands : [];
  }
  if (runsInlineCode(all) || /^(?:claude|codex|gemini|llm|aider|apply_patch|sd)$/.test(name)) return operands;
  if (/^g?sed$/.test(name) && args.some(({ value }) => /^(?:-\w*i|--in-place)/.test(value))) {
    return operands.filter(({ value }) =>
      value !== "" && !/^[\w./-]+\.\w+$/.test(value) || value.startsWith("s/")
    );
  }
  const isText = (value: string) => PROSE.test(value) || (step.writesFile && /\s/.test(value));
  return [...step.env, ...args].filter(({ value }) => isText(value));
}

/** Where the command line holds here-documents, inline programs and text written to files, in order. */
export function contentSpans({ steps, documents }: CommandLine): Word[] {
  return [...documents, ...steps.flatMap((step, at) => contentWords(step, steps[at + 1]))]
    .sort((a, b) => a.pos - b.pos);
}

export function withoutSpans(source: string, spans: readonly Word[]): string {
  let text = "";
  let at = 0;
  for (const { pos, end } of spans) {
    if (pos >= at) text += source.slice(at, pos) + ELIDED + (source[end - 1] === "\n" ? "\n" : "");
    at = Math.max(at, end);
  }
  return text + source.slice(at);
}

function shapeOfWord(value: string): string {
  if (value === "") return "''";
  if (value.length <= MAX_WORD_CHARS && !/[\s`\p{Cc}]|\$\(/u.test(value)) return value;
  return (/^[\w-]{1,40}=/.exec(value)?.[0] ?? "") + ELIDED;
}

/** The words of each step that does work of its own. No word holds a space, so they can be joined. */
export function stepShapes({ steps }: CommandLine): string[][] {
  return steps.filter((step) => {
    const words = wordValues(step.words);
    return !step.nested && !isTrivial(words) && !(step.piped && isFilter(words));
  }).slice(0, MAX_STEPS).map((step) => {
    const content = new Set(contentWords(step, undefined));
    return [...step.env, ...step.words].slice(0, MAX_WORDS)
      .map((word) => content.has(word) ? ELIDED : shapeOfWord(word.value));
  });
}

/** The name and the flags of each filter in a pipe, since a flag that it lacks fails the whole line. */
export function filterShapes({ steps }: CommandLine): string[][] {
  return steps.filter((step) => step.piped && !step.nested).flatMap((step) => {
    const [program = "", ...args] = wordValues(step.words);
    const flags = args.filter((word) => isFlag(word) && /^[\w-]{2,24}$/.test(word));
    return isFilter([program]) && flags.length > 0 ? [[program, ...flags]] : [];
  }).slice(0, MAX_STEPS);
}
