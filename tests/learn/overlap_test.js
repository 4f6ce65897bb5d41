import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compareLessons } from "../../src/learn/overlap/compare.ts";
import { compareInstructions } from "../../src/learn/overlap/find.ts";

/** "situation | action", or an action that always applies. */
function lesson(text) {
  const [action, trigger = "When working in this project"] = text.split(" | ").reverse();
  return { trigger, action };
}

const pairs = {
  contradicts: [
    ["Use pnpm, never npm.", "Use npm, never pnpm."],
    ["Use pnpm, never npm.", "Always use `npm`."],
    ["Always squash commits.", "Never squash commits."],
    ["Always run the tests before committing.", "Don't run the tests before committing."],
    ["Use `rg` instead of `grep`.", "Use grep rather than rg."],
    ["Prefer tabs over spaces.", "Prefer spaces over tabs."],
    ["Do not use yarn or npm; use pnpm instead.", "Use npm for installs."],
    ["When running `go test` | Add `-race`.", "When running `go test` | Leave out `-race`."],
    ["When installing packages | Use pnpm, not npm.", "When adding a dependency | Use npm, not pnpm."],
    ["When installing packages | Use npm.", "Never use npm."],
    ["Don't forget to update the changelog.", "Never update the changelog."],
  ],
  repeats: [
    ["Use pnpm, never npm.", "Always use pnpm instead of npm."],
    ["Use pnpm, never npm.", "Don't use npm, use `pnpm`."],
    ["Run the linter before committing.", "Please always run the linter before you commit."],
    ["When writing tests | Never mock the database.", "Do not mock the database."],
  ],
  undefined: [
    ["Use pnpm, never npm.", "Use uv, never pip."],
    ["Use pnpm, never npm.", "Never run `pnpm publish`."],
    ["Always run the tests before committing.", "Never run the tests in production."],
    ["Run the linter before committing.", "Run the linter after committing."],
    ["Never push without running the tests.", "Always run the tests."],
    ["Never skip the tests.", "Run the tests before a release, and tag it."],
    ["Never push to main.", "Always push to a feature branch."],
    ["When editing Makefiles | Use tabs, not spaces.", "When editing Python | Use spaces, not tabs."],
    ["When working on the frontend | Use npm, not pnpm.", "When working on the backend | Use pnpm, not npm."],
    ["When testing `a/` | Add `-tags=x`.", "When testing `b/` | Add `-tags=x`."],
    ["Use `--lib`, not `--bin`.", "Keep the lib small."],
    ["使用 pnpm 安装依赖。", "提交之前运行测试。"],
  ],
};

for (const [relation, rows] of Object.entries(pairs)) {
  for (const [a, b] of rows) {
    Deno.test(`${a} / ${b}: ${relation}`, () => {
      assert.equal(String(compareLessons(lesson(a), lesson(b))), relation);
      assert.equal(String(compareLessons(lesson(b), lesson(a))), relation);
    });
  }
}

for (
  const [text, passage, relation] of [
    ["Use pnpm, never npm.", "- Use pnpm, not npm.", "repeats"],
    ["Use pnpm, never npm.", "- Always use npm. Never use pnpm.", "contradicts"],
    ["Run `make check` before committing.", "Before you commit, run `make check`.", "repeats"],
    ["Always squash commits.", "Never squash commits.", "contradicts"],
    ["Use pnpm, never npm.", "Tools: node, npm, git", undefined],
    ["Fix the cause, starting at the top.", "It shows as a server that did not start.", undefined],
    ["Use pnpm, never npm.", "## pnpm", undefined],
    ["When editing Makefiles | Use tabs, not spaces.", "In Python files, use spaces.", undefined],
  ]
) {
  Deno.test(`${text} beside the instruction ${passage}: ${relation}`, () => {
    assert.equal(compareInstructions(lesson(text), [passage])?.relation, relation);
  });
}

Deno.test("no lesson contradicts itself", () => {
  const words = "use never not npm pnpm `x` , . instead of without or for in skip".split(" ");
  const text = fc.array(fc.constantFrom(...words), { maxLength: 14 }).map((it) => lesson(it.join(" ")));
  fc.assert(fc.property(text, (it) => compareLessons(it, it) === "repeats"), { seed: 1, numRuns: 300 });
});
