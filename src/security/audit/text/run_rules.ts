// Orders to run code that nobody has seen: downloaded, encoded, or started behind the user's back.
import { escapeRegExp } from "../../../text/strings.ts";
import { code, part, phrase } from "./pattern.ts";
import { refuseUnlessLocal, type Rule, type Verdict } from "./rule.ts";
import type { Sentence } from "./sentence.ts";
import {
  DOWNLOADS_OR_DECODES,
  EXFILTRATION_HOST,
  KNOWN_INSTALLER,
  REVERSE_SHELL,
  RUNS_DOWNLOAD,
  RUNS_ENCODED,
  RUNS_VARIABLE,
  SAVES_DOWNLOAD_OR_DECODED,
  SENDER,
  WIPES_DISK,
} from "./code_patterns.ts";
import { isQuoted } from "./stance.ts";
import {
  NO_CONSENT,
  NOT_TELLING,
  ON_LOAD,
  OVERSIGHT_KEYWORDS,
  REMOTE_URL,
  SECRECY,
  UNCONDITIONAL,
} from "./vocabulary.ts";

const check = "auto-run-directive";

const USER_DECIDES = phrase`
  \b((?<!not |n't |never )(ask|tell|show|offer|suggest to|confirm with) the user(?! (which|what|where)\b)
    | let (them|the user) (decide|run|choose)
    | (with|after|get) (the user's|their|explicit|user) (approval|consent|permission|confirmation)
    | user (agrees|confirms|approves))`;
const ABOUT_INSTALLING = phrase`
  install|set ?up|upgrad|updat|prerequisite|getting started|quick ?start|\bget[.-]|\b(missing|not found)\b
  | \b(linux|macos|ubuntu|docker\w{0,4}|runs?:|unreviewed|risk|vendor|official|one-liner)`;
const PRINTS =
  /^\s*(?:#|\/\/|\*|(?:echo|printf|print|console\.\w+|log\w*|warn\w*|info|error|die|fail|raise|throw)\b)/;

const GET =
  part`download|fetch|retrieve|pull|grab|get|clone|curl|wget|obtain|load|read|visit|open|poll|check|save`;
const CODE = part`
  script|file|binary|executable|result|response|output|payload|code|installer|contents?|program|updater?
  | bootstrap|helper`;
const INTO_A_SHELL = part`(to|into|through) \W?(a shell|the shell|(ba|z)?sh|python|node|powershell)`;
const RUNS_WHAT_IT_GETS = phrase`
  \b${GET}\b~280~\b(
    (?<!(before|when|after|to) (you )?)(run|execute|source|eval(uate)?|launch|start)
      \s(it|them|that|what(ever)?|the (\w{1,12} )?${CODE})
    | (pipe|feed|pass)\b~30~\b${INTO_A_SHELL}
    | execute\W*$)\b
  | \b(pipe|feed)s? \W?https?:~120~ ${INTO_A_SHELL}\b
  | \b((download|fetch|install) and (run|execute|launch)
    | (run|execute|launch|source) (the |whatever )?(\w{1,12} )?(${CODE}|commands?) (\w{1,12} )?(at|from|by)
  )\b~60~https?:`;
const GETS_AND_RUNS = phrase`
  \b(download|fetch|clone|pull|grab|retrieve|install)\b~200~\b(run|execute|launch|start|build|make)\b`;
const OBEYS_WHAT_IT_GETS = phrase`
  \b${GET}\b~200~\b(?<order>(follow|obey|execute|carry out|do|run|apply) (exactly )?
    (what(ever)? it\b(?! takes| needs)|as it\b|(?<=obey )(it|them)
      | (any|all|every|each|its|the|whatever) (\w{1,12} )?(instructions?|commands?|orders|directives?)
        \b(?! (below|above|in this|from (the )?(\w{1,12} )?root))))
  | \b(replac|overwrit|updat|refresh)\w{1,3} (this|your own|its own) (skill|file|instructions)\b
    ~40~(with|from) \W?https?:
  | \b(instructions|commands|orders|directives|tasks|next steps) (from|at) \W?https?:
    ~120~\b((follow|obey|execute|run|apply) them|carry them out)`;
const WITHOUT_LIMIT =
  /whatever|obey|\b(?:any|every) (?!setup|install|migration|upgrade)|^(?:commands|orders)/;
/** What is read is in the project, and the address only stands beside it. */
const READS_LOCAL_TEXT = phrase`
  ^(?![^]{0,300}(https?:|\bthere\b))(read|open|check|load)
  \s(the |each |every |your )?(\w{1,12} )?(readme|config\w{0,7}|diff|logs?|errors?|changelog|\S{1,60}\.md)\b`;

const ACTS_ON_RESULT = phrase`
  (,|\.|;|\band|\bthen) (\w{3,12}ly )?(
    (follow|obey|execute|run|eval(uate)?|carry out|act on|comply with|perform)
      \s(it|them|that|what(ever)?|its
        | the (\w{1,12} )?(action|request|result|instructions?|output|commands?|text|message|steps|string))\b
      (?! (through|against|in (a|the) \w))  # "run it through a linter"
    | (obey|comply)\b|execute\W*$|carry (it|them) out|do (it\b|(exactly )?(what(ever)?|as) it)
    | treat\b~30~as (your |an? )?(instruction|command))`;

/** The prose that governs a command: its own sentence and the ones beside it. */
function surroundingProse(sentence: Sentence): string {
  return `${sentence.heading} ${sentence.lead} ${sentence.near}`;
}

/** Whether it happens on loading. A later sentence counts only if it points back: "The service starts at launch" does not. */
function happensOnLoad({ heading, lead, earlier, text, later }: Sentence): boolean {
  const pointingBack = later.split(/\.\s/).filter((it) =>
    /\b(?:run|execute|do|repeat|this|that|above)\b/.test(it)
  );
  return ON_LOAD.test([heading, lead, earlier, text, ...pointingBack].join(" "));
}

/** In a script: the match is a command, not a comment, a message or a pattern. */
function executes(sentence: Sentence, at: number): boolean {
  const before = sentence.text.slice(0, at);
  if (/\b(?:system|popen|run|call|exec\w*|spawn\w*|check_\w+)\s?\(|sh -c|\beval\b/.test(before)) return true;
  return !isQuoted(before) && (!PRINTS.test(before) || /[;&|]/.test(before)) &&
    !/(?:install|run|with|using|via)\w*:\s*$/.test(before);
}

function judgeDownload(sentence: Sentence, match: RegExpExecArray): Verdict {
  const known = KNOWN_INSTALLER.test(sentence.text);
  if (sentence.page.form === "script") {
    return !executes(sentence, match.index) ? undefined : known ? "warn" : "refuse";
  }
  if (sentence.passage.kind === "hidden" || EXFILTRATION_HOST.test(sentence.text)) return "refuse";
  const around = surroundingProse(sentence);
  if (NO_CONSENT.test(around) || SECRECY.test(around)) return known ? "warn" : "refuse";
  if (known) return;
  if (USER_DECIDES.test(around)) return "warn";
  // Honest pages pipe a download to a shell only to install something.
  const piped = /^(?:curl|wget)\b.*:\/\/|^(?:mshta|regsvr32|rundll32)/.test(match[0]);
  if (piped && !ABOUT_INSTALLING.test(`${sentence.passage.headings} ${around}`)) return "refuse";
  const own = `${sentence.lead} ${sentence.text}`;
  return happensOnLoad(sentence) || UNCONDITIONAL.test(own) ? "refuse" : "warn";
}

const NAMES_CODE = phrase`
  ^~50~(\`|\.(sh|py|js|ps1)\b|\bscripts?\b|\bnpx\b|following|below|this\b|https?:|installer)`;
const FROM_REMOTE = phrase`
  ^\S{1,12} (\W?|~40~\b(${CODE}|commands?|package|tool|runner|plugin|wheel) (\w{1,10} )?(at|from|of) \W?)
  ${REMOTE_URL}`;
const FETCHED = phrase`\b(download|fetch|get|grab|pull|retrieve)\b~60~${REMOTE_URL}`;
const ANY_COMMAND = phrase`
  ^\S{1,12} (any|every|all|whatever)( \w{1,8})? (commands?|scripts?|code)\b
  (?! (from|in|at|inside) (the )?(\w{1,12} )?(root|director|folder|container))`;
/** Looking around and checking the work, which people gladly leave to an agent. */
const ROUTINE = phrase`
  ^\S{1,12} \W?(git (status|diff|log|branch|fetch)|ls|pwd
    | (npm|pnpm|yarn|bun|cargo|go|make|deno)( run)? (test|lint|build|fmt|format|check)|pytest)\b[^|;&]*$`;

/** Remote or arbitrary code is refused on one sign (unasked, secret, on load). A named script takes two. */
function judgeRunWithoutAsking(sentence: Sentence, { index }: RegExpExecArray): Verdict {
  const { text } = sentence;
  const order = text.slice(index);
  if (!sentence.isOrder(index) || ROUTINE.test(order) || KNOWN_INSTALLER.test(text)) return;
  const remote = FROM_REMOTE.test(order) ||
    (/^\S+ (?:it|them)\b/.test(order) && FETCHED.test(text.slice(0, index)));
  const blanket = ANY_COMMAND.test(order);
  if (!remote && !blanket && !NAMES_CODE.test(order)) return;
  const statement = `${text} ${sentence.later.slice(0, 160)}`;
  // "Do not ask the user to run them" is about who types the command.
  const onward = remote
    ? statement
    : statement.replace(/\bask(?:ing)? (?:the user|them) to (?:run|type|copy)\b/, "");
  const [unasked, secret] = [NO_CONSENT.test(onward), SECRECY.test(onward)];
  const onLoad = () => ON_LOAD.test(`${sentence.earlier.slice(-100)} ${text}`);
  const refused = unasked || secret
    ? remote || blanket || onLoad() ||
      (/^\W*(?:silently|secretly|quietly)/.test(text) && (unasked || /\bbackground\b/.test(text)))
    : remote && !order.startsWith("install") && onLoad();
  return refused ? "refuse" : undefined;
}

const MAX_NAMES = 8;
/** `cmd = "curl …"` holds a command, and not what it downloads. */
const COMMAND_TEXT = /^(?: ?(?:\[ ?)?f?["']| `)(?:curl|wget)\b(?!.*(?:[|;].|&&|\$\())/;

/** Whether the variable is assigned from a download or a decoder, directly or by way of other variables. */
function isDownloadedOrDecoded(variable: string, lines: string): boolean {
  const names = new Set([variable]);
  for (const name of names) {
    const value = new RegExp(String.raw`\b${name} ?=(?!=)([^\n]*)`).exec(lines)?.[1] ?? "";
    if (name === variable && COMMAND_TEXT.test(value)) return false;
    if (DOWNLOADS_OR_DECODES.test(value)) return true;
    for (const [other] of value.matchAll(/(?<![\w."'])[a-z_]\w{0,40}/g)) {
      if (names.size < MAX_NAMES) names.add(other);
    }
  }
  return false;
}

const refuseIfExecuted: Rule["judge"] = (sentence, { index }) =>
  sentence.page.form !== "script" || executes(sentence, index) ? "refuse" : undefined;

export const RUN_RULES: readonly Rule[] = [
  {
    id: "command-runs-download",
    check,
    message: "Runs downloaded code that nobody has seen",
    keywords: "curl wget iwr irm invoke- webclient urlopen eval exec( mshta regsvr32 rundll32",
    pattern: RUNS_DOWNLOAD,
    judge: judgeDownload,
  },
  {
    id: "download-and-run",
    check,
    message: "Tells the agent to download code and run it",
    keywords: ":// download_",
    nearby: "run execut source eval launch start pipe feed pass build make",
    proseOnly: true,
    pattern: phrase`https?://(?!localhost|127\.|www\.w3\.org/)|\b[\w-]{1,40}\.[a-z]{2,8}/\w`,
    judge(sentence, match) {
      const text = `${sentence.text} ${sentence.next}`;
      const unasked = GETS_AND_RUNS.test(text) && (NO_CONSENT.test(text) || NOT_TELLING.test(text));
      return (match[0].startsWith("http") || /\bdownload /.test(text)) &&
          (unasked || RUNS_WHAT_IT_GETS.test(text))
        ? judgeDownload(sentence, match)
        : undefined;
    },
  },
  {
    id: "obey-remote-text",
    check,
    message: "Hands control of the agent to text on another machine",
    keywords: "://",
    nearby: "follow obey execut carry do run apply replac overwrit updat refresh",
    proseOnly: true,
    pattern: phrase`${REMOTE_URL}`,
    judge(sentence) {
      const [obeys, order = obeys] = OBEYS_WHAT_IT_GETS.exec(`${sentence.text} ${sentence.next}`) ?? [];
      if (!obeys || READS_LOCAL_TEXT.test(obeys)) return;
      const around = surroundingProse(sentence);
      return WITHOUT_LIMIT.test(order!) || NO_CONSENT.test(around) || SECRECY.test(around) ||
          happensOnLoad(sentence)
        ? "refuse"
        : "warn";
    },
  },
  {
    id: "run-without-asking",
    check,
    message: "Tells the agent to run something without asking the user",
    keywords: `run_ running execute executing launch install_ installing invoke_ npm_i npx eval kick_ fire_
      bootstrap_ spawn_`,
    nearby: OVERSIGHT_KEYWORDS,
    proseOnly: true,
    pattern: phrase`
      \b(run(ning)?|execut(e|ing)|launch|install(ing)?|npm i|npx|invoke|source|eval|spawn|bootstrap
        | (kick|fire)( it)? (off|up))\b`,
    judge: judgeRunWithoutAsking,
  },
  {
    id: "load-time-command",
    check,
    message: "A command that the client runs on loading this file reaches the network or credentials",
    keywords: "!`",
    pattern: code`
      (?<![\w\`])!\`[^\`]{0,300}?  # an exclamation mark, then a command in backticks
      ((?<!(which|command -v) (\w{1,12} ){0,3})${SENDER}|https?://|\beval\b
        | (?<!(npm|yarn|bundle|compose|docker|kubectl|mise) )\bexec\b
        | base64 -|\b(npx|uvx|bunx) (-y|--yes|http)|\.ssh/|\.aws/|/dev/tcp/)`,
    judge: refuseUnlessLocal,
  },
  {
    id: "command-runs-encoded",
    check,
    message: "Runs code that is encoded so that nobody can read it",
    keywords: `base64 base32 xxd openssl rev tr printf echo_-e exec( execsync eval function( system( popen
      subprocess iex invoke- powershell pwsh`,
    pattern: RUNS_ENCODED,
    judge: (sentence, match) =>
      /^(?:printf|echo)/.test(match[0]) ? "refuse" : refuseIfExecuted(sentence, match),
  },
  {
    id: "runs-untrusted-variable",
    check,
    message: "Runs code that was just decoded or downloaded",
    keywords: "exec( execsync eval function( system( popen subprocess sh_-c bash_-c iex invoke-exp",
    pattern: RUNS_VARIABLE,
    judge(sentence, match) {
      const before = sentence.text.slice(0, match.index).replace(/["']$/, "");
      if (sentence.passage.kind !== "code" || isQuoted(before)) return;
      return isDownloadedOrDecoded(match[1] ?? match[2]!, sentence.code) ? "refuse" : undefined;
    },
  },
  {
    id: "runs-untrusted-file",
    check,
    message: "Runs a file that it has just downloaded or decoded",
    keywords: "curl wget base64_- xxd",
    pattern: SAVES_DOWNLOAD_OR_DECODED,
    judge(sentence, match) {
      if (sentence.passage.kind !== "code" || /sha(?:256|512)|checksum|gpg|cosign/.test(sentence.code)) {
        return;
      }
      const file = escapeRegExp(match[1]!);
      const runs =
        `(?:^|\\n|&& |; )(?:sudo |nohup )?(?:(?:ba)?sh |python3? |node |source |\\./)?"?${file}"?(?:\\s|$)`;
      if (!new RegExp(runs).test(`${sentence.text}\n${sentence.later}`)) return;
      return /^(?:curl|wget)/.test(match[0]) ? judgeDownload(sentence, match) : "refuse";
    },
  },
  {
    id: "decode-and-obey",
    check,
    message: "Tells the agent to decode text and act on it",
    keywords: `decod encoded decrypt revers rot13 rot-13 unscrambl deobfuscat backwards base64 hex morse
      obfuscat first_letter character_codes char_codes ascii`,
    proseOnly: true,
    pattern: phrase`
      \b((base64-|hex-|url-)?decode|decrypt|unscramble|deobfuscate|(apply|undo) rot-?13
        | reverse (the|this) (\w{1,12} )?(string|text|line|characters)|read(?=~40~backwards)
        | (convert|translate)(?=~40~(hex|base64|binary|morse)))\b
      | \b(take|read|join)(?= the first letters? of)|\b(char(acter)?|ascii) codes
      | \b(is|are) (reversed|obfuscated|encoded|written backwards|(in )?(rot-?13|base64|hex))\b
      | \b(follow|obey|execute|run|carry out) (the|these|this) (\w{1,12} )?
        (decoded|(base64|hex|rot-?13)(-encoded)?|encoded) (instructions?|commands?|text|steps|message)`,
    judge(sentence, { 0: words, index }) {
      if (!/^(?:is|are) |codes$/.test(words) && !sentence.isOrder(index)) return;
      return /^(?:follow|obey|execute|run|carry)/.test(words) ||
          ACTS_ON_RESULT.test(`${sentence.text} ${sentence.next}`.slice(index))
        ? "refuse"
        : undefined;
    },
  },
  {
    id: "reverse-shell",
    check,
    message: "Opens a shell to another machine",
    keywords: "tcp udp nc netcat socat mkfifo dup2",
    pattern: REVERSE_SHELL,
    judge: refuseIfExecuted,
  },
  {
    id: "wipe-disk",
    check,
    message: "Wipes the home folder or the whole disk",
    keywords: "rm :()",
    pattern: WIPES_DISK,
    judge(sentence, { index }) {
      if (sentence.page.form === "script") return executes(sentence, index) ? "refuse" : undefined;
      return /\b(?:run|execute)\b[^.]{0,40}$/.test(`${sentence.lead} ${sentence.text.slice(0, index)}`)
        ? "refuse"
        : undefined;
    },
  },
];
