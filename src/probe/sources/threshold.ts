// A rule such as `x > 5` has values only while it fires. What led up to the alert is in `x`.

const STRING_OR_COMMENT = /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|`[^`]*`|#.*/g;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** The expression at its own length, with all that is quoted or inside brackets blanked. */
function topLevel(expression: string): string {
  let depth = 0;
  return expression.replace(STRING_OR_COMMENT, (text) => " ".repeat(text.length)).replace(/./gs, (char) => {
    if (")]}".includes(char)) depth--;
    const shown = depth === 0 ? char : " ";
    if ("([{".includes(char)) depth++;
    return shown;
  });
}

function unwrap(expression: string): string {
  const text = expression.trim();
  return /^\(\s*\)$/.test(topLevel(text)) && /^\(.*\)$/s.test(text) ? unwrap(text.slice(1, -1)) : text;
}

/** The weakest first. Each pattern finds the operator that is applied last. */
const OPERATORS = [/(?<=[\d.)]\s*)[+-](?!.*[\d.)]\s*[+-])/s, /[*/](?!.*[*/])/s, /\^/];
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  // In `-2 ^ 2` the sign is applied last, which is not worked out here.
  "^": (a, b) => a < 0 ? NaN : a ** b,
};

function calculate(expression: string): number {
  const text = unwrap(expression);
  if (NUMBER.test(text)) return Number(text);
  const top = topLevel(text);
  const at = OPERATORS.map((operator) => top.search(operator)).find((at) => at > 0);
  return at ? ARITHMETIC[text[at]!]!(calculate(text.slice(0, at)), calculate(text.slice(at + 1))) : NaN;
}

/** A number, or arithmetic such as `10 * 1024 ^ 3` or `(14.4 * (1 - 0.999))`. */
function parseConstant(text: string): number | undefined {
  const value = /^[\s\d.e()*/^+-]{1,200}$/i.test(text) ? calculate(text) : NaN;
  return Number.isFinite(value) ? Number(value.toPrecision(12)) : undefined;
}

/** What a PromQL expression measures, and the constant that it compares that with. Else the whole expression. */
export function splitThreshold(expression: string): { query: string; threshold?: number } {
  const whole = { query: expression };
  const text = unwrap(expression);
  const top = topLevel(text);
  if (/(?<![\w:])(or|bool)(?![\w:])/i.test(top)) return whole;
  // These only filter the series on their left.
  const filter = top.search(/(?<![\w:])(and|unless)(?![\w:])/i);
  if (filter > 0) {
    const left = splitThreshold(text.slice(0, filter));
    return left.threshold === undefined ? whole : left;
  }
  const [comparison, second] = top.matchAll(/[<>]=?|[=!]=/g);
  if (!comparison || second) return whole;
  const sides = [text.slice(0, comparison.index), text.slice(comparison.index + comparison[0].length)];
  const [left, right] = sides.map(parseConstant);
  if (right !== undefined) return { query: unwrap(sides[0]!), threshold: right };
  return left === undefined ? whole : { query: unwrap(sides[1]!), threshold: left };
}
