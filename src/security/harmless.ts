// Tells the values that are plainly no password from all others. It knows no program and no flag: it asks
// only whether a value is spelled like words, numbers, a path or a name. The hook loads it.

/** For each letter from a to z, the letters that often follow it in words and identifiers. */
const FOLLOWERS = ("abcdefghiklmnprstuvwxyz abcdefijlorstuy abcdefhiklmoprstuy abcdefgilmoprsuvy " +
  "abcdefghijklmnopqrstuvwxyz aefilorstuy aeghilmnorsu aeilmnorstuy abcdefgklmnopqrstuvxz aeosu aeilnosu " +
  "abcdefiklmnopstuvy abeilmopsuy abcdefghiklmnoprstuvwyz abcdefgijklmnoprstuvwxy adeghilmoprstuy lu " +
  "abcdefgiklmnoprstuvwy acdefhiklmnopqrstuwy acdefghilmnoprstuwy abcdefgilmnoprst aeio aehilnors aceipt " +
  "abceilmnopstw aeio").split(" ");

/** Up to this many letters and digits, a value is too short to be judged, and to be a password. */
const TINY = 3;
/** Up to this length, letters of one case may be an abbreviation such as `psql`. */
const ABBREVIATION = 6;
/** A long path must not vouch for a password in it, so only this much of one may be other than words. */
const MAX_OTHER_CHARS = 7;

/** Symbols that a path, a name, a list or a pattern does not hold between its words. */
const ODD_SYMBOL = /[!#%^?]|(?<![&>])&(?![&>])|\w\$\w|<key>|:\/\/.*<email>/;
/** `v2`, `e2e`, `10s`, a rule such as `TS2345`, and the everyday names that end in a number. */
const TAG =
  /^(?:[a-z]{1,2}\d{1,2}|[a-z]\d\d?[a-z]|[a-z]\d{3}|(?:md5|sha\d+)sum|\d+(?:[a-z]{1,2}|[A-Z]{1,2})|(?!PASS)[A-Z]{1,4}\d{1,5}|(?:python|pip|sqlite|utf|sha|base|arm|amd|aarch|u?int|float|win|net|oauth|http|ipv|flake|es|java|jdk|node|go|php|ruby|alpha|beta|psycopg|boto|urllib|jinja)\d{1,4})$/;
/** What makes a value a path, an address or a test's name, whose words may carry numbers. */
const LOCATED =
  /^(?:[.~]{1,2}\/|\/[a-z]{3}|[a-z]+:\/\/|Test[A-Z_]|test_[a-z])|[a-z]{3}\/.*\/|[a-z]::[A-Za-z]|\w\.(?:[cm]?[jt]sx?|jsonl?|py|go|rs|rb|cs|[ch]p{0,2}|java|kt|swift|php|exs?|sh|sql|md|txt|log|ya?ml|toml|xml|html|s?css|vue|csproj|sln|png|csv|gz|zip)\b/;

/** How many neighbouring letters seldom meet in a word. Takes ASCII letters only. */
export function countRarePairs(word: string): number {
  const lower = word.toLowerCase();
  let rare = 0;
  for (let at = 1; at < lower.length; at++) {
    if (!FOLLOWERS[lower.charCodeAt(at - 1) - 97]!.includes(lower[at]!)) rare++;
  }
  return rare;
}

/** Stricter than for a word that stands alone, since random letters often hold a syllable or two. */
function isSurelyWord(run: string): boolean {
  return run.length >= 3 && /[aeiouy]/i.test(run) && countRarePairs(run) * 7 <= run.length;
}

/** How many characters of a run of letters and digits read as words. Undefined if no name is spelled so. */
function countWordChars(piece: string, located: boolean, isFile: boolean): number | undefined {
  if (/^(?:[A-Z]?[a-z]+|[A-Z]+)$/.test(piece)) {
    if (located && piece.length <= ABBREVIATION && /^[a-z]+$/.test(piece)) return piece.length;
    if (piece.length >= 3 && countRarePairs(piece) * 4 < piece.length) return piece.length;
    // Other languages have other pairs of letters, but vowels too.
    return piece.length <= ABBREVIATION || !/[^aeiouy]{5}/i.test(piece) ? 0 : undefined;
  }
  if (TAG.test(piece)) return located || piece.length > TINY ? piece.length : 0;
  // A file or a test may be `Vector2` or `step3`. Anywhere else that is a word made into a password.
  const hasDigit = /\d/.test(piece);
  if (hasDigit && (!isFile || /\d[a-z]/.test(piece))) return undefined;
  const runs = piece.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)!;
  const words = runs.filter(isSurelyWord).join("").length;
  return (piece.length <= 5 && !hasDigit) ||
      (words * 2 >= piece.length && runs.length * 3 <= piece.length + 1)
    ? words
    : undefined;
}

/** Whether a value without spaces is plainly harmless: words, a number, a version, a path, a name. */
export function isHarmless(value: string): boolean {
  // Letters beyond ASCII count as vowels. The punctuation around a value belongs to its sentence.
  const text = value.replace(/[^\0-\x7f]/g, "e").replace(/^["'`([{#^&!]+|["'`)\]},.:;!?%]{1,8}$/g, "");
  const all = text.match(/[A-Za-z\d]+/g) ?? [];
  const isTiny = all.join("").length <= TINY && text.length <= 8;
  if (isTiny || all.length === 0 || /^-[A-Za-z]{1,5}\d{0,3}$/.test(text)) return true;
  if (ODD_SYMBOL.test(text)) return false;
  const located = LOCATED.test(text);
  const isFile = located && !/:\/\/|\w\[|<email>/.test(text);
  const pieces = all.filter((piece) => !/^\d+$/.test(piece));
  let words = 0;
  for (const piece of pieces) {
    const count = countWordChars(piece, located, isFile);
    if (count === undefined) return false;
    words += count;
  }
  const size = pieces.join("").length;
  const hasDigit = /\d/.test(text);
  const mixesCase = /[a-z]/.test(text) && /[A-Z]/.test(text);
  if (hasDigit && mixesCase) {
    const isPath = located && /[a-z]{3}/.test(text) && size - words <= Math.min(size / 3, MAX_OTHER_CHARS);
    return isPath || text.length <= 5;
  }
  if (located) return words * 2 >= size;
  // `admin@123` and `summer_2024` are how people make a password of a word.
  if (/^[A-Za-z]{3,}[-_@.*+/]\d{3,}.{0,3}$/.test(text)) return false;
  if (pieces.length <= 1) return true;
  return mixesCase ? words * 2 >= size : !hasDigit || size <= 5 || words * 3 >= size;
}
