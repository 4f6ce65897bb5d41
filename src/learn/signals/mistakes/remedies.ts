// Tells a real remedy from what only makes a command pass, which is never a lesson.
import type { CallError } from "../../capture/event.ts";
import { printsContent } from "../../capture/shell/programs.ts";
import { ELIDED } from "../../capture/mask.ts";
import { isFlag } from "../../../text/shell/wrappers.ts";
import type { Command } from "../command.ts";
import { asksForHelp, commandJob, isFixer } from "../jobs.ts";
import { sharesStem } from "./change.ts";
import { type Failure, isVague } from "./failures.ts";

const MAX_STEP_WORDS = 8;
const r = String.raw;

/** Ways round a guard, ways to destroy what is in the way, and ways to check less. */
const EVASIONS = [
  r`sudo|doas|777|(?:p|task)?kill(?:all|-port)?|Stop-Process|fuser(?: \S+)* -k|--(?:force|admin|hard|insecure|privileged|no-sandbox|trusted-host)(?![\w-])`,
  r`--(?:break-system|unsafe|dangerous|allow-(?:dirty|empty|unrelated|all|root))\S*|--?auto-approve`,
  r`--no-(?:verify|check|gpg|strict|git-checks|error|lint)\S*|--(?:ignore|exclude|deselect|disable|omit)\S*`,
  r`--(?:dry-?run|collect-only|no-run|list-?[tT]ests|exit-zero|pass-?[wW]ith|update-?[sS]nap|snapshot-update)\S*|(?:--|-D|-D\S+\.)skip\S*`,
  r`git(?: \S+)* (?:-f|--force\S*|clean)|(?:git commit|go|make)(?: \S+)* -n|git(?: \S+)* (?:-X ?|--)(?:ours|theirs)|git branch(?: \S+)* -D`,
  r`curl(?: \S+)* -[a-zA-Z]*k[a-zA-Z]*|\S*gradlew?(?: \S+)* -x|\S*(?:jest|vitest)(?: \S+)* -u`,
  r`(?:HUSKY|LEFTHOOK|\w*(?:SKIP|NO_VERIFY|REJECT_UNAUTHORIZED|INSECURE|SNAPSHOT)\w*|\S*(?:hooksPath|sslVerify|gpg[sS]ign|HostKeyChecking))=\S*`,
].map((source) => new RegExp(`(?:^| )(?:${source})(?=[ =]|$)`));

/** Options that make a check strict. To leave one out is to check less. */
const STRICT =
  /^(?:--(?:check|strict|max-warnings|deny|frozen|locked|error-on|\S*fail-under)\S*|-D|-Werror|-race)$/;
/** Options that pick some of the tests or packages, and so check less. */
const SELECTS =
  /^(?:-[kmtpg]|-run|-short|--(?:filter|grep|lib|bins?|tests?|doc|package|project|tag|only\S*|test-?[nNpP]\S*)|-only-testing\S*|-Dtest)(?:[ =]|$)/;
/** They look around, or check something else. */
const LOOKS =
  /^git (?:status|branch|remote|rev-parse|ls-\S+|add|commit|push)$|^(?:lsof|pgrep|du|df|file|open)\b|\b(?:tasks|list|ls|ps|show|why|version|help|status|info)\b/;
const PREPARES =
  /\b(?:install|ci|sync|deps|restore|tidy|build|compile|generate|codegen|migrate|prepare|seed|setup|bootstrap|init|up|start|activate|use|export)\b/;
/** Folders that hold nothing of value, unlike a lock, a test or the work itself. */
const LEFTOVERS =
  /(?:^|\/)(?:\.?(?:tmp|temp|cache|next|turbo|venv)|dist|build|target|obj|node_modules|__pycache__|DerivedData)(?:\/|$)/;

/** A failure that goes away by itself. */
const TRANSIENT =
  /ECONNRESET|ETIMEDOUT|EAI_AGAIN|(?:connection|request|operation|i\/o|handshake) timed? ?out|connection reset|rate limit|temporar|try again|(?:HTTP|error:|status code) (?:5\d\d|429)/i;

function clearsLeftovers({ inner }: Command): boolean {
  const paths = inner.slice(1).filter((word) => !isFlag(word));
  return paths.length > 0 && paths.every((path) => LEFTOVERS.test(path) && !/^[/~$]|\.\./.test(path));
}

/** Whether the fix dodges something that the failed command did not. */
export function evadesCheck(failed: Command, worked: Command, steps: readonly Command[]): boolean {
  return EVASIONS.some((it) =>
    !it.test(failed.text) && [worked, ...steps].some(({ text }) => it.test(text))
  ) ||
    failed.words.some((word) => STRICT.test(word) && !worked.words.includes(word)) ||
    steps.some((step) => step.program === "rm" && !clearsLeftovers(step));
}

export function selectsLess(unit: string): boolean {
  return SELECTS.test(unit);
}

export function looksAround({ head }: Command): boolean {
  return LOOKS.test(head);
}

export function isTransient({ message }: CallError): boolean {
  return TRANSIENT.test(message);
}

/** Whether running this before the failed command could be what fixes it. */
export function isRemedy(step: Command, failure: Failure): boolean {
  const { inner, head, text, program } = step;
  const { message } = failure.error;
  if (program === "rm") return !isVague(failure);
  // Putting the work aside makes most failures go away, and fixes only the one that asks for it.
  if (/^git (?:stash|checkout|switch|restore|reset)$/.test(head)) {
    return /stash|overwritten|unstaged/.test(message);
  }
  // No formatter fixes a test, but a task that runs the tests may check the format too.
  if (isFixer(step)) {
    const { test } = failure.call.facts;
    return test?.passed !== false ||
      (!test.failing && (!isVague(failure) || sharesStem(inner.slice(1).join(" "), message)));
  }
  // Where no error tells what was lacking, anything that came between could be chance.
  if (isVague(failure) && !PREPARES.test(text)) return false;
  const leavesProject = program === "cd" && /^[/~$]/.test(inner[1] ?? "~");
  return inner.length <= MAX_STEP_WORDS && !text.includes(ELIDED) && !leavesProject && !looksAround(step) &&
    !printsContent(inner) && /^(?:build|generate)$/.test(commandJob(step) ?? "build") &&
    !asksForHelp(inner);
}
