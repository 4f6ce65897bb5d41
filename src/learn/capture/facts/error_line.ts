// Picks the line of a command's output that says why it failed. The words listed here only rank the lines: a
// command that fails in words that none of them knows still gives its last message.
import { isFilter, printsContent } from "../shell/programs.ts";
import { programName, stripWrappers } from "../../../text/shell/wrappers.ts";
import { withoutTaskPrefix } from "../shell/output.ts";
import type { ShellRun } from "../shell/run.ts";

/** So many lines are read from each end of a long output. */
const LINES_READ = 400;
/** An output this short holds nothing but its error. */
const SHORT_OUTPUT = 3;

const r = String.raw;
const ERROR_WORD =
  "error|err!?|fatal|panic|exception|erro|erreur|errore|fehler|fout|błąd|chyba|hata|ошибка|" +
  "помилка|エラー|错误|錯誤|오류";
/** `error: text`, `Doppler Error: text`, `error CS1234: text`, `npm error text`, `[ERROR] text`. */
const LABELLED = new RegExp(
  r`^(?:[│>] |\*\* \(| ?[×✖✗❌] ?)?(?:(?:[\w.:-]{1,40} ){0,3}?(?:${ERROR_WORD})(?: ?\[[\w/-]+\])? ?[:：] *|` +
    r`(?:\S.{0,250}?: )?(?:${ERROR_WORD}) (?=[A-Z]+\d+:)|\[(?:error|fatal)\] +|(?:npm|yarn|mise) (?:error|err!) +)(?<text>\S.{3,})`,
  "iu",
);
/** A label that is known by its capitals, or an exception's name, which is part of the message. */
const NAMED =
  /^(?: ?(?:ERROR|FATAL) +|error +| {0,2}[×✖✗❌] +|(?:E {3}|Caused by: |Uncaught | ?)(?=[\w.:]*[a-z](?:Error|Exception)\b.{0,30}: |ERR_[A-Z_]+))(?<text>\S.{7,})/u;
/** `file:12:3: text` and `file(12,3): text`: a place in the project's code. */
const POSITION = /^(?:\S{0,250}\.\w{1,12}(?::\d+(?::\d+)?(?::in \S+)?:?|\(\d+,\d+(?:,\d+,\d+)?\):)) +(?:- )?/;
const SHELL =
  /^(?:\(eval\)|\S{0,60}\b(?:ba|z|da|k|fi)?sh)(?::[a-z]+)?:(?: ?(?:eval: )?(?:\p{L}+ )?\d+:)? (?<text>.+)/u;
const SIGNED = /^(?<signer>[\w./-]{1,80}): +(?<alarm>\*\*\* )?(?<text>\S.+)/;
/** A reason under the message that it explains, which may have its own reason under it. */
const REASON = /^ *> \p{Lu}\p{L}+(?: \p{L}+){2}/u;

/** Says that something is lacking or refused, as a mistake does and a passing remark does not. */
const LACKS =
  /\b(?:not|no|cannot|can't|couldn't|unable|unknown|unrecognized|invalid|illegal|missing|denied|refused|exclude|requires?|required|must)\b/i;
const FAILS = /\b(?:fail(?:ed|s|ure)?|error|blocked|rejected|conflict|timed out|denied)\b/i;
/** A task runner's last word, which tells nothing of why. */
const SUMMARY =
  /^(?:(?:\S+ ){0,3}(?:build|tests?|testing|task|commands?|script|compilation|run|job|step|hook) )?failed\b\W*(?:\(code \d+\))?$|^(?![a-z]+\d+:).*exit(?:ed with|ed)? \(?(?:code|status|\d)|\] Error \d|^\W*(?:failure: )?BUILD FAIL|^(?:code (?:\d+|ELIFECYCLE)|(?:path|errno|syscall|command) \S+)$|could not compile|aborting due|\berrors? (?:were|was) emitted|^(?:found )?\d+ (?:errors?|problems?|issues?)|test failed, to rerun|complete log of this run|^failed: |errors? between tests/i;
const EXCEPTION = /^[\w.:]+(?:Error|Exception)\b/;
const ASSERTION = /assert|\bexpect(?:ed)?\b/i;
/** Usage text, hints, warnings, stack frames, echoed commands, code and settings. */
const NO_MESSAGE =
  /^(?:\s|[$>#|│+=-]|\*(?!\*+ \S.*[^*]$)|(?:usage|hint|help|note|warn(?:ing)?|at|from|see|try|for (?:more|help))\b|[\w.-]+ ?[:=] ?\S*$|\[[\w ]+\]$)|[;{}(,]$|\bwarning\b/i;

export interface ErrorLine {
  /** The whole line, without a task runner's prefix. */
  line: string;
  /** The message, without its label and its place. */
  text: string;
  /** Whether it points into the code, and so tells of a fault there rather than of a wrong call. */
  inSource: boolean;
  /** Whether it stands out from what tests and compilers log all the time: it tells of a lack, or is an exception. */
  standsOut: boolean;
}

/** From the best: the shell's own words, an error label, a program's name, a word of failure, any sentence. */
const RANK = { shell: 6, labelled: 4, signed: 4, failure: 2, summary: 1.5, sentence: 1 };

interface Ranked extends ErrorLine {
  rank: number;
}

function rankLine(
  raw: string,
  run: ShellRun,
  programs: ReadonlyMap<string, readonly string[]>,
): Ranked | undefined {
  const line = /^\[(?:ERROR|FATAL)\]/.test(raw) ? raw : withoutTaskPrefix(raw);
  const place = POSITION.exec(line)?.[0] ?? "";
  const rest = line.slice(place.length);
  const ranked = (base: number, text: string): Ranked => {
    const rank = SUMMARY.test(text) ? RANK.summary : base + Number(LACKS.test(text) && !ASSERTION.test(text));
    const standsOut = rank > RANK.labelled ||
      (rank === RANK.labelled && EXCEPTION.test(text) && !ASSERTION.test(text));
    return {
      line,
      text,
      rank,
      standsOut,
      inSource: place !== "" || POSITION.test(text) || /^ *[×✖✗] /.test(line),
    };
  };
  const shell = SHELL.exec(line)?.groups?.text;
  if (shell && !/^warning/.test(shell)) return ranked(RANK.shell, shell);

  const signed = SIGNED.exec(line)?.groups;
  const signer = programName(signed?.signer);
  const step = programs.get(signer);
  // Stars mark the error among a program's remarks, in any language.
  if (step && signed?.alarm && !SUMMARY.test(line)) {
    return { ...ranked(RANK.signed, line), rank: RANK.signed + 1 };
  }
  // Where the exit code is hidden, `go: downloading …` is no error. A viewer speaks only to complain.
  if (step && (run.failed || isFilter(step) || LACKS.test(line) || FAILS.test(line))) {
    return ranked(RANK.signed, LABELLED.exec(line)?.groups?.text ?? line);
  }
  if (run.content === "file") return undefined;
  const labelled = (LABELLED.exec(rest) ?? NAMED.exec(rest))?.groups?.text;
  if (labelled) return run.content && !run.failed ? undefined : ranked(RANK.labelled, labelled);
  if (!run.failed || NO_MESSAGE.test(rest) || !/\p{L} .*\p{L}{2}|\P{ASCII}{4}/u.test(rest)) return undefined;
  if (LACKS.test(rest) || FAILS.test(rest)) return ranked(RANK.failure, rest);
  return run.content ? undefined : ranked(RANK.sentence, rest);
}

/** Where a failure is followed by its reasons, only the last tells it from others: "Task failed" is in all. */
function deepestReason(lines: readonly string[], at: number, run: ShellRun): Ranked | undefined {
  if (!run.failed || run.content || !REASON.test(lines[at + 1] ?? "")) return undefined;
  const heading = lines[at]!;
  if (!/^\p{L}/u.test(heading) || ![FAILS, LACKS, /exception/].some((it) => it.test(heading))) {
    return undefined;
  }
  let last = at + 1;
  while (REASON.test(lines[last + 1] ?? "")) last++;
  const text = lines[last]!.replace(/^ *> /, "");
  return { line: text, text, rank: RANK.labelled, inSource: false, standsOut: LACKS.test(text) };
}

/** Under a command that prints a file: a complaint about one of its flags, or the end of a traceback. */
function ownLine(lines: readonly string[], { commands }: ShellRun): ErrorLine | undefined {
  const flags = commands.filter((words) => printsContent(words)).flat().filter((word) =>
    /^-[\w-]+$/.test(word)
  );
  const [first = ""] = lines;
  const line = flags.some((flag) => first.split(/[^\w-]+/).includes(flag)) && LACKS.test(first) ||
      /^error: unexpected argument/.test(first)
    ? first
    : lines.includes("Traceback (most recent call last):")
    ? lines.findLast((it) => /^[\w.]+(?:Error|Exception): /.test(it))
    : undefined;
  return line === undefined
    ? undefined
    : { line, text: LABELLED.exec(line)?.groups?.text ?? line, inSource: false, standsOut: true };
}

function namesArgument(line = "", { commands }: ShellRun): boolean {
  const name = line.trim();
  return /^[\w./@-]{3,}$/.test(name) &&
    commands.some((words) => words.some((word) => word.replace(/^\.\//, "").startsWith(name)));
}

/** Undefined if no line tells of a failure, or none can be told from the content of a file. */
export function findErrorLine(output: readonly string[], run: ShellRun): ErrorLine | undefined {
  const all = output.filter((line) => line !== "");
  const lines = all.length > 2 * LINES_READ ? [...all.slice(0, LINES_READ), ...all.slice(-LINES_READ)] : all;
  const programs = new Map(
    [...run.commands, ...run.filters].flatMap((words) =>
      [words[0], stripWrappers(words)[0]].map((word) => [programName(word), words] as const)
    ),
  );
  let best: Ranked | undefined;
  for (const [at, line] of lines.entries()) {
    const found = deepestReason(lines, at, run) ?? rankLine(line, run, programs);
    if (found && /^\s*--> /.test(lines[at + 1] ?? "")) found.inSource = true;
    // In "The following paths are ignored:", the subject is on the next line.
    if (found?.text.endsWith(":") && namesArgument(lines[at + 1], run)) {
      found.text += ` ${lines[at + 1]!.trim()}`;
    }
    // An error is followed by its consequences, but a plain sentence before the last is only progress.
    const endsOutput = found?.rank === RANK.sentence && best?.rank === RANK.sentence &&
      new Set(lines).size > SHORT_OUTPUT;
    if (found && (found.rank > (best?.rank ?? 0) || endsOutput)) best = found;
  }
  return best ?? (run.failed && run.content ? ownLine(lines, run) : undefined);
}

export function isSummary({ text }: Pick<ErrorLine, "text">): boolean {
  return SUMMARY.test(text);
}
