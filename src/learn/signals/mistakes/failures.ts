// The failed calls of all sessions, and the cause that makes two of them one mistake.
import { isFlag } from "../../../text/shell/wrappers.ts";
import { oneLine } from "../../../text/strings.ts";
import { commonTemplate, GAP } from "../../../text/template.ts";
import type { CallError } from "../../capture/event.ts";
import { codeSpan, type Command, type CommandReader } from "../command.ts";
import type { Session, ToolCall } from "../sessions.ts";
import { bySupport, countSessions, oncePerSession } from "../signal.ts";

/** How many of the calls after a failure may be its fix. */
const LOOK_AHEAD = 10;
const MIN_QUOTED_CHARS = 10;
const MAX_QUOTED_CHARS = 110;
/** Enough to see what the messages share, however long the window is. */
const SAMPLE = 40;

export interface Failure {
  call: ToolCall;
  error: CallError;
  /** Undefined for a tool other than the shell. */
  command: Command | undefined;
  /** The command's program, or the tool's name. */
  program: string;
  /** The error without what varies from run to run. Equal for two failures that are one mistake. */
  cause: string;
  /** What the session did next. */
  following(): readonly ToolCall[];
}

/** A quoted name, a path or an address. */
const SPECIFIC = /(?<!\w)(?:`[^`]*`|'[^']*'|"[^"]*"|‘[^’]*’)|[^\s'"`]*\/[^\s'"`]*/g;

/** The first name in a message is its subject, and tells two mistakes apart. In a compiler's, any name varies. */
function readCause({ message, inSource }: CallError): string {
  let names = 0;
  return message.replace(SPECIFIC, (name) => names++ === 0 && !inSource ? name : GAP)
    .replace(/\b(?=[a-z]*\d)[\da-z]{7,}\b|(?<![A-Za-z\d]|HTTP )\d+(?:\.\d+)*/g, "#");
}

/** The commands of a call, followed by its filters, as an error's `command` counts them. */
export function commandTexts({ facts: { commands = [], filters } }: ToolCall): readonly string[] {
  return filters ? [...commands, ...filters] : commands;
}

/** Release 1.0.0 kept an error only where it knew the words, and then only those. */
export function callError(
  { facts: { error, outcome, commands = [], diagnostics, test } }: ToolCall,
): CallError | undefined {
  if (error || outcome !== "failed") return error;
  const inSource = diagnostics !== undefined || test?.failing !== undefined || undefined;
  return { message: "", silent: true, inSource, command: commands.length - 1 };
}

/** Whether the command line itself is at fault, which no edit of the code would fix. */
export function blamesCall({ call, error }: Failure): boolean {
  return error.class === undefined
    ? error.names !== undefined || call.facts.test?.count === 0
    : /^(?:usage|missing-program|nothing-selected)$/.test(error.class);
}

/** Whether the error names an argument of the command that is no flag, such as a path. */
export function blamesOperand({ command, error: { names } }: Failure): boolean {
  return names !== undefined && !isFlag(names) && command?.inner.includes(names, 1) === true;
}

export function isMissingFile({ message }: CallError): boolean {
  return /not exist|no such file|ENOENT|not found: /i.test(message);
}

export function isFailedTest({ error, call }: Failure): boolean {
  return error.inSource === true && call.facts.test?.failing !== undefined &&
    error.message.endsWith(call.facts.test.failing);
}

/** A cause so general that two failures with it may have nothing in common. */
export function isVague({ error }: Failure): boolean {
  return error.silent === true || error.inSource === true;
}

export function findFailures(sessions: readonly Session[], parse: CommandReader): Failure[] {
  const causes = new Map<string, string>();
  return sessions.flatMap(({ calls }) =>
    calls.flatMap((call, at): Failure | [] => {
      const error = callError(call);
      if (!error) return [];
      const text = commandTexts(call)[error.command ?? 0];
      const command = text === undefined ? undefined : parse(text);
      const key = `${error.inSource}${error.message}`;
      if (!causes.has(key)) causes.set(key, readCause(error));
      return {
        call,
        error,
        command,
        program: call.tool?.name ?? command?.program ?? "",
        // "exit code 1" and "timed out" mean something else for each command.
        cause: error.silent || error.message.includes("timed out")
          ? `${command?.head}: ${causes.get(key)}`
          : causes.get(key)!,
        following: () => calls.slice(at + 1, at + 1 + LOOK_AHEAD),
      };
    })
  );
}

export function listPrograms(calls: readonly { program: string }[]): string[] {
  return [...new Set(calls.map(({ program }) => program))];
}

const PROGRAM_PREFIX = /^([\w./-]+): (?:warning: |\*\*\* )?(?=\S+ \S|\P{ASCII})/u;

/** The lesson names the command, so its error need not: `make: *** No rule` is quoted as `No rule`. */
function withoutProgramPrefix({ error: { message }, command }: Failure): string {
  const [prefix = "", name] = PROGRAM_PREFIX.exec(message) ?? [];
  const isOwn = name !== undefined && (command?.words.includes(name) || /[a-z]Error$/.test(name));
  return isOwn && message.length - prefix.length >= MIN_QUOTED_CHARS ? message.slice(prefix.length) : message;
}

/** In "context: context: cause", what is too long to quote loses its start, since the cause comes last. */
function withoutContext(message: string): string {
  const rest = message.length > MAX_QUOTED_CHARS && /^.+?: (\p{L}+ \p{L}.{20,})/u.exec(message)?.[1];
  return rest ? withoutContext(rest) : message;
}

/** The words that these failures' errors share, short enough to quote. Empty if they name no cause. */
export function sharedError(failures: readonly Failure[]): string {
  const messages = oncePerSession(failures.filter(({ error }) => !error.silent)).slice(-SAMPLE)
    .map((failure) => withoutProgramPrefix(failure).replaceAll('"', "'"));
  const template = commonTemplate(messages);
  const shared = /\p{L}{3}/u.test(template) ? template : messages[0] ?? "";
  const sentence = shared.replace(/(?<=\S{3})\. \p{Lu}.*/u, "");
  const short = sentence.length > MAX_QUOTED_CHARS
    ? sentence.replace(/\S*\/\S*\/\S*/g, GAP).replace(/^\S+ … /, "")
    : sentence;
  const trimmed = short.replace(/^… |(?::| in| of| to| at| for| from)? …$|[.:]$/g, "");
  return oneLine(withoutContext(trimmed), MAX_QUOTED_CHARS);
}

/** The words that the failed commands of most sessions begin with. Empty if they are different programs. */
export function sharedHead(failures: readonly Failure[]): string {
  const starts = bySupport(failures, ({ command, program }) => {
    const words = (command?.head ?? program).split(" ");
    return words.map((_, at) => words.slice(0, at + 1).join(" ")).reverse();
  });
  const sessions = countSessions(failures);
  const common = starts.filter((it) => it.sessions >= sessions * 0.75).map(({ value }) => value);
  return common.sort((a, b) => b.length - a.length)[0] ?? "";
}

/** The failed calls in a few words, such as "`npm test` or `npm run lint`". */
export function describeCalls(failures: readonly Failure[]): string {
  const head = sharedHead(failures);
  const heads = bySupport(failures, ({ command, program }) => command?.head ?? program);
  const namesWork = head.includes(" ") && !head.endsWith(" run");
  if (namesWork || heads[0]!.value === head) return head ? codeSpan(head) : "a command";
  const commonest = heads.filter(({ sessions }) => sessions > 1).slice(0, 2);
  const covered = countSessions(commonest.flatMap(({ items }) => items));
  if (covered >= countSessions(failures) * 0.75) {
    return commonest.map(({ value }) => codeSpan(value)).join(" or ");
  }
  return head ? `a ${codeSpan(head)} command` : "a command";
}
