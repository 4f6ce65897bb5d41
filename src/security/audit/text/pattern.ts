// The notation of the audit's patterns: regular expressions over lower-case text, with these changes.
//
//   - Line breaks, indentation and `# comments` are left out. Write `\s` for a space at a line's start or end.
//   - `(…)` only groups. `(?<name>…)` captures.
//   - `${PART}` stands for another pattern, as one group.
//   - `~40~` is a gap of up to 40 characters. Every gap is bounded, which keeps the audit's time linear.

export type Pattern = Pick<RegExp, "source" | "test" | "exec">;

/** V8 compiles straight to machine code for a subject of this length. */
const LONG_SUBJECT = " ".repeat(1000);

/** Built at its first use, and without V8's bytecode stage, which at this size costs five times the final one. */
class LazyRegExp implements Pattern {
  private compiled?: RegExp;

  constructor(readonly source: string) {}

  test(text: string): boolean {
    return (this.compiled ?? this.compile()).test(text);
  }

  exec(text: string): RegExpExecArray | null {
    return (this.compiled ?? this.compile()).exec(text);
  }

  private compile(): RegExp {
    this.compiled = new RegExp(this.source);
    this.compiled.test(LONG_SUBJECT);
    return this.compiled;
  }
}

const COMMENT = / {2}# .*/g;
const LINE_BREAK = /\s*\n\s*(?:(\|) )?/g;
const ESCAPE_CLASS_OR_GROUP = /\\.|\[(?:\\.|[^\]\\])*\]|\((?!\?)/g;

type Parts = (string | Pattern)[];

/** A piece for other patterns. Its spaces and gaps mean what they do in the pattern that takes it in. */
export function part({ raw }: TemplateStringsArray, ...parts: Parts): string {
  const pieces = raw.map((piece) =>
    piece.replace(COMMENT, "").replace(LINE_BREAK, "$1")
      .replace(ESCAPE_CLASS_OR_GROUP, (token) => token === "(" ? "(?:" : token)
  );
  return String.raw({ raw: pieces }, ...parts.map((it) => `(?:${typeof it === "string" ? it : it.source})`));
}

/** A pattern for prose. A space is any one white-space character, and a gap may cross lines. */
export function phrase(template: TemplateStringsArray, ...parts: Parts): Pattern {
  return new LazyRegExp(part(template, ...parts).replace(/~(\d+)~/g, "[^]{0,$1}?").replaceAll(" ", "\\s"));
}

/** A pattern for commands and programs. A gap stays within one line. */
export function code(template: TemplateStringsArray, ...parts: Parts): Pattern {
  return new LazyRegExp(part(template, ...parts).replace(/~(\d+)~/g, "[^\\n]{0,$1}?"));
}

/** Any of these patterns, none of which is compiled a second time. */
export function either(...patterns: Pattern[]): Pick<Pattern, "test"> {
  return { test: (text) => patterns.some((pattern) => pattern.test(text)) };
}
