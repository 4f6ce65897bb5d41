import assert from "node:assert/strict";

/** The words after `keryx` in an example command line, without its pipes and redirections. */
export function exampleWords(example) {
  const unquoted = example.replace(/"([^"]*)"|'[^']*'| #.*/g, "$1");
  assert.ok(!unquoted.includes("`"), `A shell would run what stands between the backticks: ${example}`);
  const tokens = example.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g);
  const words = tokens.slice(tokens.indexOf("keryx") + 1);
  const end = words.findIndex((word) => /^(\||<|\d?>|&&|#)/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2")
  );
}
