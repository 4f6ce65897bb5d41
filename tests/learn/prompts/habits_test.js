// The prompts here are model-written.
import { collectPrompts } from "../../../src/learn/prompts/collect.ts";
import { correctedProgram } from "../../../src/learn/prompts/weigh.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LANGUAGES } from "./languages.js";
import { habitsIn, shown } from "./support.js";

for (const [language, { wanted, prompts }] of Object.entries(LANGUAGES)) {
  Deno.test(`${language}: each habit and rule is one card, and nothing else is shown`, () => {
    const cards = shown(prompts).map(({ text }) => wanted.find((part) => text.includes(part)) ?? text);
    assert.deepEqual(cards.sort(), wanted.toSorted());
  });
}

const NEVER = {
  "task orders": [
    "commit",
    "continue",
    "fix the tests",
    "run the tests",
    "commit and push",
    "Create a PR",
    "yes go ahead",
  ],
  "orders for one occasion": [
    'ask @"db-expert (agent)"',
    "tag the release as v2.4.1",
    "I want to add tests for the parser",
    "commit this design doc",
    "take a look",
  ],
  "errands that come alone": [
    "check the CI results",
    "give me a summary of what changed",
    "restart the dev server",
    "revisa los comentarios del PR",
    "посмотри замечания в ревью",
    "もう少し詳しく説明してください",
    "分析一下原因",
  ],
  "feature requests": [
    "The sidebar should always be visible",
    "Always show the total on the cart page",
    "Never display deleted users",
  ],
  questions: ["Why do we always use pnpm?", "should I always run the linter before committing?"],
  permissions: ["commit with --no-verify", "skip the changelog this time", "don't run the migrations yet"],
  complaints: [
    "it still does not work",
    "the upload always fails on Safari",
    "I don't remember the name of that branch",
  ],
  "pasted text": [
    "```\nAlways run the linter before you commit\n```",
    "# Plan\n\nAlways run the linter before you commit.",
    "$ make\nwarning: never use sudo for installs",
    "> From now on always use yarn",
    "You are a reviewer. Always run the linter before you commit.",
  ],
};
for (const [kind, prompts] of Object.entries(NEVER)) {
  Deno.test(`${kind} are not shown, however often they come`, () => {
    assert.deepEqual(shown(Array(6).fill(prompts).flat()).map(({ text }) => text), []);
  });
}

const repeated = (prompt) => shown(Array(4).fill(prompt)).length;

Deno.test("an order is a habit after the work, and the task where it opens the session", () => {
  for (const text of ["write unit tests for the parser", "actualiza la documentación"]) {
    assert.deepEqual([repeated({ text }), repeated({ text, opens: true })], [1, 0], text);
  }
});

Deno.test("an order that says how to work is a habit wherever it stands", () => {
  for (const text of ["use subagents", "keep the PR description short", "Commit-Texte bitte auf Englisch"]) {
    assert.deepEqual([repeated({ text }), repeated({ text, opens: true })], [1, 1], text);
  }
});

Deno.test("only a transcript's first prompt opens its session", () => {
  const activities = ["first", "second"].map((typed) => ({ event: "user-prompt", sessionId: "s", typed }));
  assert.deepEqual([...collectPrompts(activities, new Date(0))].map(({ opens }) => opens), [true, false]);
});

Deno.test("a template that a wrapper sends in many sessions is no habit", () => {
  const template =
    "Resolve the conflicts with the remote branch. Keep the intent of both sides. Then run the formatter and push.";
  assert.deepEqual(shown(Array(5).fill(template)), []);
});

Deno.test("a correction counts only if the next commands take it up", () => {
  const signals = (after) =>
    shown([{ text: "no, use pnpm", before: "npm i zod", after }]).map(({ signal }) => signal);
  assert.deepEqual(signals(["ls", "cd web && pnpm add zod"]), ["obeyed-correction"]);
  assert.deepEqual(signals(["npm i -D zod"]), []);
});

Deno.test("a correction names the program that it turned the agent from, where that is plain", () => {
  const corrected = (text, before) => correctedProgram(text, { before, after: ["cd web && pnpm add zod"] });
  assert.equal(corrected("no, use pnpm", "cd web && npm i zod"), "npm");
  assert.equal(corrected("use pnpm, not npm", "npm ci | tail"), "npm");
  assert.equal(corrected("no, use pnpm", "ls web"), undefined);
});

Deno.test("an order and its prohibition are two habits", () => {
  const prompts = ["add docstrings", "don't add docstrings"].flatMap((order) =>
    ["parser", "lexer", "printer"].map((part) => `Fix the ${part}, and ${order}`)
  );
  assert.deepEqual(shown(prompts).map(({ statements }) => statements.length), [3, 3]);
});

Deno.test("any text gives habits of bounded length and usefulness, one statement a session", () => {
  const known = Object.values(LANGUAGES).flatMap(({ prompts }) => prompts.map((it) => it.text ?? it));
  const piece = fc.oneof(
    fc.constantFrom(...known),
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n", "```", "<a>"),
  );
  const prompt = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(" "));
  fc.assert(
    fc.property(fc.array(prompt, { maxLength: 20 }), (prompts) => {
      for (const { text, usefulness, statements, marks } of habitsIn(prompts)) {
        assert.ok(text.length <= 360 && usefulness > 0 && usefulness <= 1 && marks.length > 0);
        assert.equal(new Set(statements.map(({ sessionId }) => sessionId)).size, statements.length);
      }
    }),
    { seed: 12, numRuns: 100 },
  );
});
