// Tells a secret from the things that stand where one would: references, placeholders, types and code.

const REFERENCE =
  /^(?:\$[({A-Za-z_]|\$\d$|%[\w(]|[<{[(]|\\\$|#\{|@\w+@|~?\.{0,2}\/[a-z.]\w*(?:[/.]|$)|op:\/\/)|\$\{|\{\{/;
const PLACEHOLDER =
  /x{5}|X{4}|\*{3}|\.{3}|…|•|0{12}|(?:^|[^a-z])(?:your|example|placeholder|redacted|dummy|fake|sample|change_?-?me|replace|insert|todo|here)(?![a-z])|EXAMPLE|^your/i;
const STAND_IN =
  /^(?:(?:my|the|a|some|test|new|old|db|user|api|access|auth)[_-]?){0,2}(?:pass(?:word|wd)?|pwd?|token|key|value|string|true|false|null|none|nil|undefined|required|optional)$/i;

/** Whether this is a value in its own right, not a variable, a path or something to fill in. */
export function isLiteral(value: string): boolean {
  // Forty random characters may spell "here" or start with `$` by chance.
  const generated = /^\$?[A-Za-z\d]{24,512}$/.test(value) && /[a-z]/.test(value) &&
    new Set(value).size >= 16 && isRandom(value);
  return generated || !REFERENCE.test(value) && !PLACEHOLDER.test(value) && !STAND_IN.test(value);
}

function characterClass(code: number): number {
  return code >= 97 && code <= 122 ? 1 : code >= 65 && code <= 90 ? 2 : code >= 48 && code <= 57 ? 3 : 0;
}

/** Generated text switches between letters, capitals and digits far more often than names do. */
export function isRandom(value: string): boolean {
  if (value.length < 12) return false;
  if (/^[a-f\d-]{20,}$/i.test(value)) return true;
  let switches = 0;
  for (let at = 1; at < value.length; at++) {
    const [before, here] = [characterClass(value.charCodeAt(at - 1)), characterClass(value.charCodeAt(at))];
    if (before && here && before !== here && !(before === 2 && here === 1)) switches++;
  }
  return switches >= value.length * (/\d/.test(value) ? 0.15 : 0.22) || /[^aeiou\W\d_]{7}/i.test(value);
}

const CODE =
  /^[\w$]+(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*[([<]|^[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][A-Za-z_$]*\d?)+!?$|^[=!&*|>:]/;
/** Words that follow a flag's name in prose and in help texts. */
const AFTER_A_FLAG =
  /^(?:option|argument|parameter|switch|instead|without|should|cannot|[a-z]+(?:s|ed|ing)|[A-Z_]+|[A-Z][a-z]+)\W?$/;
const NAME = /^[A-Za-z_][A-Za-z_.:/-]*$/;

interface Assignment {
  /** The whole name, such as `DB_PASSWORD` or `--token`. */
  name: string;
  sign: string;
  value: string;
  quoted: boolean;
  /** What follows an unquoted value. */
  rest: string;
}

const PASSWORD = /pass(?:word|wd|phrase)|_(?:pass|pwd)/i;
/** Names that as often hold something else, so that only a generated value counts. */
const AMBIGUOUS = /(?:pass|pwd|auth|(?<!api|access|private|secret|master)_key|_pat|sig|signature)$/i;

function isGenerated(value: string): boolean {
  return /^[\w+/=%-]{20,}$/.test(value) && /\d/.test(value) && isRandom(value);
}

/** In a shell's `NAME=value` or `--flag=value`, a bare word is the value. In code it names a variable. */
function isShell({ name, sign }: Assignment): boolean {
  return sign === "=" && (name === name.toUpperCase() || name.startsWith("--"));
}

function isPassword(assignment: Assignment): boolean {
  const { name, sign, value, quoted, rest } = assignment;
  if (isShell(assignment) || isRandom(value)) return true;
  if (sign === " is ") return /\d/.test(value) && /[a-z]/i.test(value);
  if (value.length < 6 || /\s/.test(value)) return false;
  if (name.startsWith("--")) return !AFTER_A_FLAG.test(value);
  if (!NAME.test(value)) return /^[!-~]+$/.test(value) && !/^[A-Za-z]+\W$/.test(value);
  return !/pass/i.test(value) && (quoted || (sign === "=" && !/^[,)]/.test(rest)));
}

function isToken(assignment: Assignment): boolean {
  const { name, sign, value, quoted } = assignment;
  if (sign.trim() === "is" || (sign.trim() === "" && !name.startsWith("--"))) return isGenerated(value);
  if (AMBIGUOUS.test(name)) {
    return value.length >= 16 && isRandom(value) && !(name === "PASS" && sign !== "=");
  }
  if (isShell(assignment)) return value.length >= 8 && !/^\d+$/.test(value) || isRandom(value);
  if (/\s/.test(value)) return false;
  return isRandom(value) ||
    (value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value) && (quoted || sign.length === 1));
}

/** Judges a match with the groups `sign` and `value`: an assignment, a header or a flag. */
export function isAssignedSecret(match: RegExpExecArray): boolean {
  const { sign, value: written } = match.groups as Record<"sign" | "value", string>;
  const quoted = /^["']/.test(written);
  const value = quoted ? written.slice(1, -1).replace(/\\$/, "") : written.replace(/[&;,)\]}\\].*|<\/.*/, "");
  if (value.length < 4 || !isLiteral(value) || /^\w+:\/\//.test(value) || (!quoted && CODE.test(value))) {
    return false;
  }
  const nameEnd = match.index + match[0].length - written.length - sign.length;
  const name = /[\w.-]*$/.exec(match.input.slice(Math.max(0, nameEnd - 48), nameEnd))![0];
  const assignment = { name, sign, value, quoted, rest: written.slice(value.length) };
  return PASSWORD.test(name.slice(-16)) && !/(?:token|key|secret)$/i.test(name)
    ? isPassword(assignment)
    : isToken(assignment);
}
