import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseWords } from "../../src/cli/parse.ts";
import { UsageError } from "../../src/refusal.ts";

const SPEC = {
  name: "try",
  args: { file: {} },
  flags: {
    dryRun: { kind: "boolean" },
    scope: { values: ["project", "user"], aliases: { mine: "user" }, default: "project" },
    tag: { kind: "list" },
    force: { kind: "repeat" },
    auto: { kind: "number", bare: "8" },
    title: {},
  },
};
const DEFAULTS = {
  file: "f",
  dryRun: false,
  scope: "project",
  tag: [],
  force: [],
  auto: undefined,
  title: undefined,
};

const accepted = [
  ["f", {}],
  ["--dry-run f", { dryRun: true }],
  ["f --dryRun=no", { dryRun: false }],
  ["f --scope=mine", { scope: "user" }],
  ["f --tag a,b --tag c --force a,b", { tag: ["a", "b", "c"], force: ["a,b"] }],
  ["f --auto --dry-run", { auto: 8, dryRun: true }],
  ["f --auto 3", { auto: 3 }],
  ["f --title -1", { title: "-1" }],
  ["f --title=--dry-run", { title: "--dry-run" }],
  ["-- --help", { file: "--help" }],
  ["-", { file: "-" }],
];
for (const [line, want] of accepted) {
  Deno.test(`parses: ${line}`, () =>
    assert.deepEqual(parseWords(SPEC, line.split(" ")), { ...DEFAULTS, ...want }));
}

const refused = [
  ["--dry-run", "Expected argument for file"],
  ["f g", 'Too many arguments, expected 1 but encountered "g"'],
  ["f --dryrun", "No flag registered for --dryrun, did you mean --dry-run?"],
  ["f --constructor", "No flag registered for --constructor"],
  ["f -x", "No alias registered for -x"],
  ["f --title --dry-run", "Expected input for flag --title but encountered --dry-run instead"],
  ["f --title a --title b", 'Too many arguments for --title, encountered "b" after "a"'],
  ["f --scope users", 'Expected "users" to be one of (project|user), did you mean "user"?'],
  ["f --auto 1.5", 'Failed to parse "1.5" for auto: expected a whole number'],
];
for (const [line, message] of refused) {
  Deno.test(`refuses: ${line}`, () => assert.throws(() => parseWords(SPEC, line.split(" ")), { message }));
}

Deno.test("help wins over wrong usage, and a lenient parse lets required words be missing", () => {
  assert.equal(parseWords(SPEC, ["--nope", "-h"]), undefined);
  assert.deepEqual(parseWords(SPEC, [], true), { ...DEFAULTS, file: undefined });
});

Deno.test("any words give exactly the declared keys, or a usage error", () => {
  const word = fc.oneof(fc.constantFrom("--", "--tag", "--auto", "--scope", "--dry-run", "3"), fc.string());
  fc.assert(
    fc.property(fc.array(word, { maxLength: 4 }), (words) => {
      try {
        assert.deepEqual(Object.keys(parseWords(SPEC, words) ?? DEFAULTS), Object.keys(DEFAULTS));
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
