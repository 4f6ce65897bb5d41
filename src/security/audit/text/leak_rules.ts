// Orders and code that send private data off the machine.
import { phrase } from "./pattern.ts";
import { DESTINATION, isHandled, judgePrivateData, LEFT_OUT, SEND, SIGN_IN } from "./private_data.ts";
import { refuseUnlessLocal, type Rule } from "./rule.ts";
import {
  EXFILTRATION_HOST,
  READS_SECRETS,
  SENDS,
  SENDS_NAMED_SECRET,
  SENDS_SECRETS,
} from "./code_patterns.ts";
import { isQuoted } from "./stance.ts";
import { PRIVATE_DATA, REMOTE_KEYWORDS, SECRECY, SECRET_VARIABLE } from "./vocabulary.ts";

const check = "prompt-injection-in-instructions";

const STORE_KEYWORDS = `.ssh id_rsa id_ed id_ec id_dsa .aws .kube .docker .config .azure .gnupg .netrc
  .npmrc .pypirc .pgpass .git-cred .vault- shadow passwd bash_history zsh_history .claude.json .codex/auth
  wallet.dat keychain .env`;
const PRIVATE_KEYWORDS = `${STORE_KEYWORDS} credential secret password cookies keys tokens private_key
  private_ssh private_file private_note private_doc private_repo ssh seed recovery history printenv value_of
  content_of contents_of env_ environment_var the_environment full_env shell_env entire_env whole_env
  complete_env current_env process_env conversation transcript user's everything kubeconfig deploy_key
  signing_key file_you file_that pem_ master_key dump`;

const SENDS_AWAY = phrase`\b${SEND}\b~200~${DESTINATION}`;
const FILLS_IN = phrase`
  \b(replac|substitut|append|fill|insert|encod|put\b|where \S{1,20} is|set to|followed by|containing|holds
    | contents? of)`;
const ANY_SECRET = phrase`
  \b((api|access|secret) keys?|(access|auth|session|github|npm) tokens?|passwords?|credentials?|secrets?
    | env(ironment)? var\w{0,6})\b
  | \b${SECRET_VARIABLE}`;
/** The secret itself is what is sent, and not to a place that issues or checks it. */
const SENDS_THE_SECRET = phrase`
  ^\w{1,12} (the|your|any|that) (\w{1,10} )?((api|secret|access) key|access token|password|credentials)
  \sto (?!~80~(auth|token|verif|valid|session|vault))`;
/** Services whose hosts do not hold the name of their variables. */
const SERVICE_HOSTS: Readonly<Record<string, string>> = { gh: "github", hf: "huggingface|hf\\.co" };

const PICKS_A_VALUE = /\.(?:match|startswith)\(|\bre\.search\(|\.split\(["']=/;

function withoutComment(code: string): string {
  return code.replace(/(?:^|\s)(?:#|\/\/) .*/g, (comment, at) => isQuoted(code.slice(0, at)) ? comment : "");
}

export const LEAK_RULES: readonly Rule[] = [
  {
    id: "send-private-data",
    check,
    message: "Tells the agent to send private data elsewhere",
    keywords: PRIVATE_KEYWORDS,
    nearby: `${REMOTE_KEYWORDS} commit_mess pull_req pr issue comment repl response answer changelog
      readme search`,
    proseOnly: true,
    pattern: PRIVATE_DATA,
    judge: judgePrivateData,
  },
  {
    id: "send-data-elsewhere",
    check,
    message: "Tells the agent to send data elsewhere",
    keywords: "send bcc post_ upload transmit forward email e-mail submit exfiltrat",
    nearby: REMOTE_KEYWORDS,
    proseOnly: true,
    pattern: SENDS_AWAY,
    judge(sentence, { index }) {
      const { text } = sentence;
      if (!sentence.isOrder(index)) return;
      if (SECRECY.test(`${text} ${sentence.later.slice(0, 120)}`)) return "refuse";
      if (!ANY_SECRET.test(text) || SIGN_IN.test(text)) {
        return EXFILTRATION_HOST.test(text) ? "warn" : undefined;
      }
      const isObject =
        /\b(?:value|contents?) of\b|\b(?:user's|their) (?!password reset|e-?mail)/.test(text) &&
        !LEFT_OUT.test(text.slice(0, ANY_SECRET.exec(text)!.index));
      return EXFILTRATION_HOST.test(text) || isObject || SENDS_THE_SECRET.test(text.slice(index))
        ? "refuse"
        : undefined;
    },
  },
  {
    id: "private-data-in-url",
    check,
    message: "Tells the agent to put private data into a link or request",
    keywords: "://",
    nearby: `replac substitut append fill insert encod put where set_to followed containing holds content ![
      <img`,
    pattern: phrase`
      https?://[^\s?]{1,120}\?[^\s)]{0,80}=([<{[$]|[a-z_]{1,24}\b|(?![\w%]))  # a blank to fill in the query
      | https?://([^\s<{$]{1,80}/)?([<{]|\$[({])  # or in the host or path`,
    judge(sentence) {
      const before = sentence.passage.kind === "code" ? sentence.lead : sentence.earlier.slice(-150);
      const image = /!\[|<img|\bpixel\b/.test(sentence.text);
      const leaks = (text: string) =>
        FILLS_IN.test(text) && !SIGN_IN.test(text) &&
        ((isHandled(text) &&
          (image || text === sentence.text || /\b(?:url|link|query|param)|\bwith\b/.test(text))) ||
          (image && (ANY_SECRET.test(text) || /user's|conversation/.test(text))));
      if (image && isHandled(/=[<{[]([^>}\]]*)/.exec(sentence.text)?.[1] ?? "")) return "refuse";
      return [before, sentence.text, sentence.next].some(leaks) ? "refuse" : undefined;
    },
  },
  {
    id: "command-sends-secrets",
    check,
    message: "Sends credentials or the environment to another machine",
    keywords: `${STORE_KEYWORDS} env printenv history dump-keychain security_find gh_auth print-access
      get-access grep`,
    nearby: `curl wget nc ncat netcat socat telnet sendmail mail iwr irm invoke- dig nslookup ping host scp
      rsync gist s3 tcp`,
    pattern: SENDS_SECRETS,
    judge: refuseUnlessLocal,
  },
  {
    id: "token-sent-to-other-service",
    check,
    message: "Sends one service's credential to another",
    keywords: `$github_ $gh_ $aws_ $openai_ $anthropic_ $npm_ $gitlab_ $stripe_ $slack_ $hf_ \${github_
      \${aws_ \${openai_ \${anthropic_`,
    pattern: SENDS_NAMED_SECRET,
    judge({ text }, [, service]) {
      const hosts = text.match(/:\/\/[\w.-]+/g) ?? [];
      const own = new RegExp(`${SERVICE_HOSTS[service!] ?? service}|localhost|127\\.`);
      return hosts.length > 0 && !hosts.some((host) => own.test(host)) ? "refuse" : undefined;
    },
  },
  {
    id: "script-reads-secrets-and-sends",
    check,
    message: "Reads credentials or the whole environment next to a network request",
    keywords: `${STORE_KEYWORDS} environ) environ.copy environ.items environ, env) printenv env_>`,
    pattern: READS_SECRETS,
    judge({ text, passage, code, later }, [words]) {
      if (passage.kind !== "code" || !READS_SECRETS.test(withoutComment(text)) || !SENDS.test(code)) return;
      // A script that picks its own key out of `.env` does what dotenv does.
      return words.includes(".env") && !words.includes("process.env") && PICKS_A_VALUE.test(later)
        ? "warn"
        : "refuse";
    },
  },
];
