// A stored text keeps only the values that are plainly harmless. It needs no shell parser, so it reads a
// command, a line of output, a sentence and a preview that an earlier release cut short in the same way.
import { isHarmless } from "../../security/harmless.ts";
import { scanText } from "../../security/scan.ts";

/** Stands for a value or a word that was left out. */
export const ELIDED = "…";

/** No name or path is longer. The bound also keeps the work on one value small. */
const MAX_VALUE_CHARS = 300;
const MAX_REMEMBERED = 64;
const MIN_ECHO_CHARS = 4;

/** Ends at a space, a typographic mark such as `…`, or a script that has no spaces. */
const CHUNK = /[^\s\u2010-\u2027\u2190-\ud7ff\uff00-\uffef]+/g;
/** A word of a command, which may hold spaces in quotes. The last quote may be open. */
const SHELL_WORD = /(?:'[^']*'?|"(?:[^"\\]|\\[^]?)*"?|\\[^]?|[^\s'"\\])+/g;
/** Within a word. One at its end only ends the command. */
const OPERATOR = /[;&|]+(?=[^;&|])/;
/** `--flag=`, `NAME=` or `name=`. Any other start may be a part of the password. */
const NAME = /^["'`(]?(?:--[a-z][\w.-]+|-[A-Za-z][A-Za-z_.:-]+|[A-Z][A-Z\d_]+|[a-z][a-z_.-]{2,})=(?=.)/s;
/** A name that random characters would hardly spell, and so can stay before a masked value. */
const SURE_NAME = /^\W?-(?:-[a-z]{2}|run=|tags=)|[A-Z]{2}_[A-Z]{2}|[A-Z]{6}|[a-z]{5}/;
/** The folders or the host that a path surely begins with, and that can stay when the rest is masked. */
const PLACE = /^["'`(]?(?:[a-z+]{2,12}:\/\/|[.~]{1,2}\/|\/[a-z]{3,}\/|[a-z.]{3,}\/[a-z]{3,}\/)/;
const SECRET_NAME =
  /(?:pass(?:word|wd|phrase|in|out)|(?:\b|_|store|key)pass|(?:\b|_)(?:pw|sk|pin)|_pwd|secret|(?:auth|\b|_)token|(?:api|access|_)-?key|_auth|cookie)["']?[=:]?$/i;
const LOGIN_FLAG = /^(?:-[a-z]{0,3}u|-U|--(?:proxy-)?user(?:name)?)$/;
/** The `user:password@` of an address or a DSN. An e-mail address has its placeholder by now. */
const LOGIN = /^[^\s:]*:(?!\/\/[^:]*$|\/\/[^:/]*\/).+(?:@(?!sha256)[\w[(-]|<email>)/;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name.slice(-16));
}

/** A reference or a number says nothing, whatever its name. */
function isReference(value: string): boolean {
  return /^["']?(?:\$\{?[A-Z_]+\}?|<\w+>|…|\d{0,3}|true|false)["'`]?[.,;]?$/.test(value);
}

/** How much of the start of a value that is not harmless can stay. */
function keptStart(value: string): number {
  let kept = PLACE.exec(value)?.[0].length ?? 0;
  if (kept === 0) return 0;
  if (/@|<email>/.test(value)) return value[kept - 3] === ":" ? kept : 0;
  for (const { index } of value.slice(0, MAX_VALUE_CHARS).matchAll(/[/?#]/g)) {
    if (index < kept) continue;
    if (!isHarmless(`${value.slice(0, index)}/`)) break;
    kept = index + 1;
  }
  return kept;
}

/** Masks the texts of one call. It remembers what it took out of the command, which output tends to repeat. */
export class Mask {
  /** Whole values, and the parts into which a shell or a URL parser would split them. */
  private readonly values = new Set<string>();
  private readonly parts = new Set<string>();
  private isLearning = true;

  /** Learns the values of a command line, also those that only their name gives away. */
  constructor(command = "") {
    for (const { start, end } of command ? scanText(command, "secret") : []) {
      this.remember(command.slice(start, end));
    }
    this.command(command);
    this.isLearning = false;
  }

  /** A command line as it was typed. */
  command(line: string): string {
    return line.replace(SHELL_WORD, this.wordMasker());
  }

  /** The words of one command, without their quotes. */
  words(words: readonly string[]): string[] {
    return words.map(this.wordMasker());
  }

  /** Output or prose. */
  text(text: string): string {
    let rest = text;
    for (const value of this.values) rest = rest.replaceAll(value, ELIDED);
    return this.chunks(rest);
  }

  /** Takes a command's words in order, since one may name the next as a password. */
  private wordMasker(): (word: string) => string {
    let before = "";
    let hasLogin = false;
    return (word) => {
      const isNamed = !word.startsWith("-") && (
        (isSecretName(before) && /^-|_|^password$/.test(before) && !before.includes("=")) ||
        (hasLogin && /^-[pPw]$/.test(before) && !/^\d{1,5}(?::\d+)*$|\//.test(word)) ||
        (LOGIN_FLAG.test(before) && /^["']?[a-z][\w.-]*:./i.test(word))
      );
      hasLogin = (hasLogin || LOGIN_FLAG.test(before)) && !/[;&|]$/.test(word);
      before = word;
      if (isNamed && !/^[|&;>]/.test(word) && !isReference(word)) return this.hide(word, 0);
      const masked = this.chunks(word);
      if (!/\s/.test(word)) return masked;
      // Words in one pair of quotes may be one password.
      const start = this.nameLength(word);
      const isPlain = masked === word && isHarmless(word.slice(start, MAX_VALUE_CHARS).replace(/\s+/g, "-"));
      return isPlain ? word : this.hide(word, start, false);
    };
  }

  private chunks(text: string): string {
    let before = "";
    return text.replace(CHUNK, (chunk, at: number) => {
      const isHeader = text[at - 2] === ":" && /^["']\w.*:$/.test(before.slice(0, 64)) &&
        isSecretName(before);
      before = chunk;
      const start = this.nameLength(chunk);
      const value = chunk.slice(start);
      const isNamed = isHeader || (start > 0 && isSecretName(chunk.slice(0, start)));
      if (isNamed && !isReference(value)) return this.hide(chunk, isHeader ? 0 : start);
      const hasName = start === 0 || SURE_NAME.test(chunk.slice(0, start));
      if (this.parts.has(chunk)) return ELIDED;
      if (this.parts.size > 0 && this.parts.has(value.replace(/^\W{1,8}|\W{1,8}$/g, ""))) {
        return chunk.slice(0, hasName ? start : 0) + ELIDED;
      }
      const judged = hasName || !/\d/.test(chunk) ? value : chunk;
      if (judged.length <= MAX_VALUE_CHARS && isHarmless(judged) && !LOGIN.test(value)) return chunk;
      return this.hide(chunk, hasName ? start + keptStart(value) : 0);
    });
  }

  /** Of `--env=NAME=value`, both names. */
  private nameLength(word: string): number {
    let length = 0;
    for (let names = 0; names < 2; names++) {
      const name = NAME.exec(word.slice(length, length + 64))?.[0];
      if (!name || !isHarmless(name.slice(0, -1))) break;
      length += name.length;
      if (isSecretName(name)) break;
    }
    return length;
  }

  /** Keeps the start, and the quotes and stops around the value, which a message needs to stay readable. */
  private hide(word: string, kept: number, split = true): string {
    const quote = /["'`]/.exec(word.slice(0, kept + 1))?.[0] ?? "";
    const start = word.slice(0, word[kept] === quote ? kept + 1 : kept);
    const closing = quote && word.slice(start.length).slice(-3).includes(quote) ? quote : "";
    const end = closing
      ? word.slice(word.lastIndexOf(closing)).replace(/[^"'`.,:;)]+$/, "")
      : /[:,]?$/.exec(word.slice(-1))![0];
    this.remember(word.slice(start.length, closing ? word.lastIndexOf(closing) : undefined), split);
    // Unquoted, the shell makes several commands of such a word.
    if (this.isLearning && !quote && word.length <= MAX_VALUE_CHARS && OPERATOR.test(word)) {
      for (const part of word.split(OPERATOR)) if (part.length > 1) this.parts.add(part);
    }
    return start + ELIDED + end;
  }

  private remember(written: string, split = true): void {
    if (!this.isLearning || written.length > MAX_VALUE_CHARS || this.values.size >= MAX_REMEMBERED) return;
    const value = written.replace(/^["']|["']$/g, "");
    if (value.length >= MIN_ECHO_CHARS) this.values.add(value);
    if (!split) return;
    for (const part of value.split(value.includes("@") ? /[^\w.-]+/ : /[^\w./-]+/)) {
      if (part.length > 1) this.parts.add(part);
    }
  }
}

const CODE_SPAN = /`([^`]+)`/g;

/** Masks a sentence, reading what it has in backticks as commands. */
export function maskProse(text: string): string {
  const mask = new Mask([...text.matchAll(CODE_SPAN)].map(([, code]) => code).join(" ; "));
  return mask.text(text.replace(CODE_SPAN, (_, code: string) => `\`${mask.command(code)}\``));
}
