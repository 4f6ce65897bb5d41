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

/** A number, or a product such as `(14.4 * 0.001)`. */
function parseConstant(text: string): number | undefined {
  const factors = unwrap(text).split("*").map((factor) => factor.trim());
  const product = factors.reduce(
    (product, factor) => product * (NUMBER.test(factor) ? Number(factor) : NaN),
    1,
  );
  return Number.isFinite(product) ? Number(product.toPrecision(15)) : undefined;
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
