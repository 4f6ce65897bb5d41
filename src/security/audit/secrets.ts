// Documentation is full of made-up credentials, so the audit asks more of a value than the hook does.
import { countRarePairs } from "../harmless.ts";
import { scanText } from "../scan.ts";
import { isLiteral, isRandom } from "../secret_values.ts";
import { longRuns, type Span } from "./runs.ts";

export interface Secret extends Span {
  rule: string;
  /** False for a value that may well be an example. */
  certain: boolean;
}

/** Beginnings of the tokens that secretlint knows and the shared table does not. */
const OTHER_PROVIDERS =
  /\b(?:glc_|ops_ey|hvr\.|vc[piark]_|dapi|figd_|cf(?:k|ut|at)_|tskey-)[\w+/=-]{20,2048}/g;
/** Where a secret may be that `longRuns` does not find. */
const PASSWORD_PLACE = /passw|:\/\/[^\s/@]{1,256}@|private key-/gi;
const COUNTING = /abcde|12345|23456|a1b2c3|abc123|qwerty|(.)\1{5}/i;
const EXAMPLE_TALK =
  /example(?!\.\w)|sample|dummy|fake|mock|test|demo|placeholder|\bbad\b|wrong|never|don't|do not|hard-?coded|insecure|vulnerab|❌|localhost/i;
/** The subject "1234567890", which the samples of every JWT guide have. */
const SAMPLE_JWT = /\.eyJzdWIiOiIxMjM0NTY3ODkw/;
/** A JWT's header, with too little after it to hold claims and a signature. */
const JWT_STUB = /^eyJhbGciOi[\w-]+\.[\w-]{0,16}\.*$/;
const BASE64 = /^(?:[A-Za-z\d+/]{4}){2,24}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
/** A place in a list, or the address of a contract: named a token, but no credential. */
const PUBLIC_TOKEN = /(?:page|next|continuation|cursor|sync)_?token\W{1,6}[\w+/=-]*$|\W0x[\da-f]{40}$/i;
/** A host with no dot, such as a container beside the application. */
const LOCAL_SERVICE = /^@[\w-]+[:/]/;
/** Words with a number at their end. */
const WORDS = /^(?:[A-Za-z][a-z]{1,12}[_-]?){1,6}\d{0,4}\W?$/;
/** A variable that is named for what it holds, such as `E2E_PASSWORD` or `s3SecretKey`. */
const VARIABLE =
  /^\w{1,40}(?:_(?:PASSWORD|SECRET|TOKEN|KEY|password|secret|token|key)|Password|Secret|Token|Key)$/;
const MARGIN = 200;

function looksLikeRealSecret(value: string): boolean {
  return isRandom(value) && !COUNTING.test(value);
}

/** Basic auth and Kubernetes secrets are base64, which makes any example look generated. */
function encodesWords(value: string): boolean {
  return BASE64.test(value) &&
    atob(value).trimEnd().split(":").every((piece) =>
      /^[a-z]{3,20}$/.test(piece) && countRarePairs(piece) === 0
    );
}

/** Undefined for what is plainly no credential. */
function isCertain(rule: string, value: string, before: string, after: string): boolean | undefined {
  if (SAMPLE_JWT.test(value)) return false;
  if (rule === "private-key") return /[A-Za-z\d+/]{40}[^]{0,12}?[A-Za-z\d+/]{20}/.test(value) || undefined;
  if (rule === "provider-token") {
    if (/^(?:[sr]k_test|whsec)_|^gh[pousr]_\w{0,35}$/.test(value)) return false;
    return /^A[A-Z]{3}/.test(value)
      ? !COUNTING.test(value)
      : looksLikeRealSecret(value.replace(/^[a-z_.-]+[_.-]/, ""));
  }
  const bare = value.replace(/^["']|["']$/g, "");
  if (!looksLikeRealSecret(bare) || WORDS.test(bare.slice(0, 40)) || VARIABLE.test(value)) return undefined;
  if (JWT_STUB.test(bare) || encodesWords(bare)) return false;
  if (PUBLIC_TOKEN.test(before.slice(-40) + bare) || (rule === "url-password" && LOCAL_SERVICE.test(after))) {
    return false;
  }
  const isPassword = rule === "url-password" || /pass/i.test(before.slice(-30));
  return bare.length >= (isPassword ? 12 : 20) && !EXAMPLE_TALK.test(before);
}

function mayBeToken(run: string): boolean {
  return /\d|[A-Z]{3}|[a-z][A-Z]{2}/.test(run) && /\d|^A[A-Z]{19}$|[a-z][A-Z]/.test(run);
}

/** The spans worth scanning, sorted and not overlapping. They are a small share of most texts. */
function candidateSpans(text: string): Span[] {
  const spans = [
    ...longRuns(text).filter(({ start, end }) => mayBeToken(text.slice(start, end))),
    ...[...text.matchAll(PASSWORD_PLACE)].map(({ 0: mark, index }) => ({
      start: index,
      end: index + mark.length,
    })),
  ].sort((a, b) => a.start - b.start);
  const places: Span[] = [];
  for (const { start, end } of spans) {
    const last = places.at(-1);
    if (last && start - MARGIN <= last.end) last.end = Math.max(last.end, end + MARGIN);
    else places.push({ start: Math.max(0, start - MARGIN), end: end + MARGIN });
  }
  return places;
}

async function findSecretsInPart(text: string): Promise<Secret[]> {
  const found: Secret[] = [];
  for (const { 0: token, index } of text.matchAll(OTHER_PROVIDERS)) {
    if (!isLiteral(token) || !looksLikeRealSecret(token)) continue;
    const rule = await (await import("./secretlint.ts")).findProvider(token);
    if (rule) found.push({ rule, start: index, end: index + token.length, certain: true });
  }
  const known = new Set(found.map(({ start }) => start));
  for (const { rule, start, end } of scanText(text, "secret")) {
    // The scanner's span may begin with a quote.
    if (known.has(start) || known.has(start + 1)) continue;
    const [before, after] = [text.slice(Math.max(0, start - 160), start), text.slice(end, end + 80)];
    const certain = isCertain(rule, text.slice(start, end), before, after);
    if (certain !== undefined) found.push({ rule, start, end, certain });
  }
  return found;
}

export async function findSecrets(text: string): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (const { start, end } of candidateSpans(text)) {
    for (const secret of await findSecretsInPart(text.slice(start, end))) {
      secrets.push({ ...secret, start: start + secret.start, end: start + secret.end });
    }
  }
  return secrets;
}
