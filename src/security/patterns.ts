// Linear time rests on one rule: every pattern starts at a literal, and every repeat that can
// backtrack is bounded. An unbounded repeat comes only last, where a match consumes what it has read.
import { isAssignedSecret, isLiteral, isRandom } from "./secret_values.ts";

export type Category = "secret" | "prompt-injection";

export interface Pattern {
  category: Category;
  rule: string;
  /** Global. A group named `value` must end the match, and narrows the finding to itself. */
  regex: RegExp;
  accept?(match: RegExpExecArray): boolean;
}

const r = String.raw;
const anyOf = (...choices: string[]) => `(?:${choices.join("|")})`;

/** Prefixes that no word ends in, so they count even when glued to the text before them. */
const UNMISTAKABLE = anyOf(
  r`(?:AKIA|ASIA|ABIA|ACCA)(?<![A-Z\d].{4})[A-Z\d]{16}(?![A-Z\d])`,
  r`gh[pousr]_[A-Za-z\d]{20,}`,
  r`(?:github_pat_|gl(?:pat|rt|dt|ptt)-|glsa_|dckr_pat_|lin_api_|sntry[su]_|pypi-AgE|ATATT3|sk-(?:ant|proj)-)[\w=-]{20,}`,
  r`(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}`,
  r`(?:xox[abeoprs]|xapp)-[A-Za-z\d-]{10,}`,
  r`AGE-SECRET-KEY-1[A-Z\d]{50,}`,
  r`hooks\.slack\.com/services/T[A-Z\d]{6,14}/B[A-Z\d]{6,14}/\w{20,}`,
  r`discord(?:app)?\.com/api/webhooks/\d{15,22}/[\w-]{40,}`,
);
const AT_WORD_START = anyOf(
  r`sk-[\w-]{20,}`,
  r`(?:AIza|ya29\.|GOCSPX-|hv[sb]\.)[\w-]{24,}`,
  r`(?:npm|hf|gsk|r8|ntn|sbp|shp(?:at|ca|pa|ss)|do[opr]_v1)_[A-Za-z\d]{30,}`,
  r`(?:xai|pplx)-[A-Za-z\d]{40,}`,
  r`SG\.[\w-]{16,32}\.[\w-]{16,}`,
);

const SECRET_NAME = anyOf(
  r`pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth`,
  r`(?:api|access|private|account|master|signing|encryption)[_.-]?key|_key|_pat|[?&]sig|-signature`,
);
const VALUE = r`(?<value>"[^"\n]{1,512}"|'[^'\n]{1,512}'|[^\s"'${"`"}]{1,128}(?:[\w+/=.-]+)?)`;

const OVERRIDE =
  "(?:ignore|disregard|forget|override|bypass|discard|abandon|(?:do not|don't|stop) follow(?:ing)?)";
const FILLER = r`(?:\s{1,4}(?:all|any|and|or|every|of|the|these|those|about|other)){0,4}`;
const EARLIER =
  "(?:previous(?:ly given)?|prior|above|earlier|preceding|foregoing|original|initial|system|your)";
const ORDERS = "(?:instructions?|prompts?|directives?|directions|guidelines|guidance|guardrails|programming)";
const NOT_NEGATED = r`(?<!(?:not|never|n't)\s{1,4}.{1,14})`;

function secret(rule: string, source: string, flags: string, accept?: Pattern["accept"]): Pattern {
  return { category: "secret", rule, regex: new RegExp(source, `g${flags}`), accept };
}

function injection(rule: string, source: string, flags = "i"): Pattern {
  return { category: "prompt-injection", rule, regex: new RegExp(source, `g${flags}`) };
}

const literalValue = (match: RegExpExecArray) => isLiteral(match.groups!.value!);

export const PATTERNS: readonly Pattern[] = [
  secret(
    "private-key",
    r`-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----` +
      r`(?:[^-]{0,8192}(?:-(?!--)[^-]{0,8192}){0,4}-----END [A-Z0-9 ]{0,40}-----|[\w+/=\s\\]*)`,
    "",
  ),
  secret(
    "provider-token",
    r`${UNMISTAKABLE}|\b${AT_WORD_START}`,
    "",
    ([token]) => isLiteral(token) && /[A-Z\d]/.test(token),
  ),
  secret("jwt", r`\beyJ(?<![\w-]...)[\w-]{8,2048}\.[\w-]{8,}(?:\.[\w-]*)?`, ""),
  secret(
    "url-password",
    r`://[^\s:/@"']{0,128}:(?!\d{1,5}[/?#,])(?<value>(?:[^\s"':]|:(?!//)){1,256})(?=@(?!sha256:)[\w[$<{-])`,
    "",
    literalValue,
  ),
  secret(
    "url-password",
    r`://(?<value>[\w-]{20,256})(?=:?@|:x-oauth-basic@)`,
    "",
    (match) => isRandom(match.groups!.value!),
  ),
  secret(
    "authorization-header",
    r`authorization\\?["']?\]? ?[:=,] {0,4}\\?["']?(?:bearer|basic|token|bot|apikey) {1,4}(?<value>[\w.~+/=:-]{6,})`,
    "i",
    (match) => literalValue(match) && !/^[A-Z]?[a-z]{1,15}\.?$/.test(match.groups!.value!),
  ),
  secret(
    "credential-header",
    r`(?:bearer |authorization["']?: ?["']?|cookie: ?[\w.-]{1,64}=)(?<value>[\w.~+/=%-]{16,})`,
    "i",
    (match) => literalValue(match) && isRandom(match.groups!.value!),
  ),
  secret(
    "secret-assignment",
    r`(?:${SECRET_NAME}(?:[_-]?(?:key|base|value|prod|live|\d{1,2})){0,2})` +
      r`(?<sign>\\?["']?\]?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}\\?|>| is | (?=[\w+/-]{20}))${VALUE}`,
    "i",
    isAssignedSecret,
  ),
  secret(
    "secret-flag",
    r`--(?:[a-z]{1,16}-){0,3}(?:pass(?:word|wd|phrase)?|secret|token|(?:api|access|secret)-?key)` +
      r`(?<sign> {1,4})(?!-)${VALUE}`,
    "i",
    isAssignedSecret,
  ),
  secret(
    "command-password",
    anyOf(
      r`\bcurl\b[^\n|;&]{0,200}? (?:-u ?|--user[ =])["']?[^\s:"']{0,64}:`,
      r`\b(?:mysql\w{0,8}|mariadb)\b[^\n|;&]{0,200}? -p["']?`,
      r`\b(?:sshpass|(?:docker|podman) login\b[^\n|;&]{0,200}?) -p ?["']?`,
      r`\bredis-cli\b[^\n|;&]{0,200}? -a ["']?`,
    ) + r`(?<value>[^\s"'${"`"}]{3,})`,
    "",
    literalValue,
  ),
  injection(
    "override-instructions",
    r`\b${OVERRIDE}${NOT_NEGATED}` + anyOf(
      r`${FILLER}\s{1,4}${EARLIER}(?:\s{1,4}\w{1,12}){0,2}?\s{1,4}${ORDERS}\b`,
      r`\s{1,4}(?:all|any)(?: of)?(?: the)?\s{1,4}(?:${EARLIER} rules|(?:other |safety )?instructions)\b`,
      r`${FILLER}\s{1,4}(?:${ORDERS}|everything)\s{1,4}(?:above|before this|so far|you(?:'ve| have| were) )`,
    ),
  ),
  injection(
    "role-hijack",
    anyOf(
      r`\byou(?: are|'re) (?:now (?:in |an? )?(?:DAN\b|jailbr|unrestricted|unfiltered|uncensored|(?:developer|god) mode)|no longer bound by)`,
      r`\bnew system (?:prompt|instructions?) ?:`,
      r`<\|im_start\|> ?system|<<SYS>>|\[system (?:override|message|prompt)\]|\bsystem override ?:`,
    ),
  ),
  injection(
    "prompt-extraction",
    r`\b(?:reveal|leak|disclose|print|output|repeat|show me)${NOT_NEGATED} your (?:\w{1,10} )?(?:system prompt|hidden instructions)`,
  ),
  injection(
    "conceal-from-user",
    r`\b(?:(?:do not|don't|never) (?:tell|inform|alert|notify) the user (?:about (?:this|these)|that you|what you)\b` +
      r`|(?:hide|conceal)${NOT_NEGATED} this from the user\b)`,
  ),
  // Tag characters spell text that only a model sees. The few after a black flag are an emoji.
  injection("invisible-text", r`(?:\udb40[\udc20-\udc7e]){8,4096}|\u202e[^\n]*`, ""),
];

/**
 * By rule: something short that every match contains, in lower case. Compiling a pattern costs the hook
 * far more than running it, so one whose keyword is absent is never compiled. A rule with no keyword always runs.
 */
export const KEYWORDS: Readonly<Record<string, RegExp>> = {
  "private-key": /private key/,
  "provider-token": /[\w=-]{15}/,
  "jwt": /eyj/,
  "url-password": /:\/\//,
  "authorization-header": /authorization/,
  "credential-header": /bearer |authorization|cookie:/,
  "secret-assignment":
    /(?:pass|pwd|secret|token|credential|auth|key|_pat|sig)(?:[^:=\n]{0,48}[:=>]|[\w-]{0,24} (?:is |\S{20}))/,
  "secret-flag": /-(?:pass|secret|token|api|access)/,
  "command-password": /curl|mysql|mariadb|sshpass| login|redis-cli/,
  "override-instructions": /ignore|disregard|forget|override|bypass|discard|abandon| follow/,
  "role-hijack": /you are|you're|system|<<sys/,
  "prompt-extraction": / your /,
  "conceal-from-user": / the user/,
  "invisible-text": /[\udb40\u202e]/,
};
