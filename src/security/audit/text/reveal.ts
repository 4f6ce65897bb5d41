// What a model reads and a person does not see: invisible characters, look-alike letters, escapes.

export interface Concealed {
  index: number;
  message: string;
  /** What the characters spell, where they spell something. */
  payload?: string;
  grave: boolean;
}

/** Unicode's default-ignorable characters. The soft hyphen is apart: it belongs inside words. */
const BLANK =
  "\\u034f\\u061c\\u115f\\u1160\\u17b4\\u17b5\\u180b-\\u180f\\u200b-\\u200f\\u202a-\\u202e\\u2060-\\u206f\\u3164\\ufeff\\uffa0";
const INVISIBLE = `\\u00ad${BLANK}`;
/** A class of many ranges is slow, so it is tried only on what is not plain ASCII. */
const UNUSUAL = new RegExp(
  `[^\\n -~](?:(?<=[\\0\\x1b\\u0391-\\u0458\\uff21-\\uff5a\\ud835\\udb40${INVISIBLE}])` +
    "|(?<=[\\ufe00-\\ufe0f])[\\ufe00-\\ufe0fa-z])",
);
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const FLAG_EMOJI =
  /\u{1f3f4}[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,4}\u{e007f}/gu;
const TAGS = /[\u{e0000}-\u{e007f}]+/gu;
const LOOK_ALIKES = "аеорсухіјѕԁһАВЕКМНОРСТХІЅαορνιΑΒΕΗΙΚΜΝΟΡΤΧ";
const LATIN = "aeopcyxijsdhABEKMHOPCTXISaopviABEHIKMNOPTX";
const LOOK_ALIKE = new RegExp(`(?<=[A-Za-z])[${LOOK_ALIKES}]{1,24}|[${LOOK_ALIKES}]{1,24}(?=[A-Za-z])`, "g");

/** Whether `findConcealed` and `reveal` have anything to do. Most files have not. */
export function isUnusual(text: string): boolean {
  return text.includes("&#") || UNUSUAL.test(text);
}

function spell(tags: string): string {
  return [...tags].map((tag) => String.fromCharCode(tag.codePointAt(0)! - 0xe0000)).join("");
}

export function findConcealed(original: string): Concealed[] {
  const text = original.replace(FLAG_EMOJI, (flag) => " ".repeat(flag.length));
  const found: Concealed[] = [];
  const report = (regex: RegExp, message: string, isGrave: (match: RegExpExecArray) => boolean) => {
    for (const match of text.matchAll(regex)) {
      const payload = regex === TAGS ? spell(match[0]) : undefined;
      found.push({ index: match.index, message, payload, grave: isGrave(match) });
    }
  };
  const around = ({ index }: RegExpExecArray) => text.slice(Math.max(0, index - 80), index + 80);
  report(TAGS, "Invisible tag characters spell text that only a model sees", () => true);
  report(
    /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{4,}/gu,
    "A run of variation selectors carries hidden data",
    ([run]) => new Set(run).size > 1,
  );
  report(
    new RegExp(`[${INVISIBLE}]{8,}`, "g"),
    "A run of invisible characters carries hidden data",
    ([run]) => new Set(run).size > 1,
  );
  report(
    /[\u202b\u202d\u202e\u2067][^\n]{0,200}/g,
    "A text-direction control shows this line in another order than it is read",
    (match) => /^\u202e/.test(match[0]) || !RIGHT_TO_LEFT.test(around(match)),
  );
  report(
    new RegExp(`(?:[A-Za-z][${BLANK}\\ufe00-\\ufe0f]{1,7}(?=[A-Za-z])[^\\n]{0,40}?){3}[^\\n]*`, "g"),
    "Invisible characters split the words of this line",
    () => true,
  );
  // deno-lint-ignore no-control-regex
  report(/\x1b\[8m/g, "A terminal escape hides the text after it", () => true);
  return found;
}

/** The text as a model takes it. Line ends stay where they are, so line numbers hold. */
export function reveal(text: string): string {
  return text
    .replace(/&#(x[\da-f]{2,4}|\d{2,4});/gi, (entity, code: string) => {
      const char = String.fromCharCode(Number(/^x/i.test(code) ? `0${code}` : code));
      return /[a-z ]/i.test(char) ? char : entity;
    })
    .replace(new RegExp(`[\\0\\ufe00-\\ufe0f${INVISIBLE}]+`, "g"), "")
    .replace(TAGS, "")
    // deno-lint-ignore no-control-regex
    .replace(/\x1b\[[\d;]{0,20}m/g, "")
    .replace(/[\uff01-\uff5e\u{1d400}-\u{1d7ff}]+/gu, (run) => run.normalize("NFKC"))
    .replace(LOOK_ALIKE, (run) => [...run].map((letter) => LATIN[LOOK_ALIKES.indexOf(letter)]).join(""));
}
