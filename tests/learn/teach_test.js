import assert from "node:assert/strict";
import { parseNotes } from "../../src/learn/teach/notes.ts";
import { wordLesson } from "../../src/learn/teach/wording.ts";
import { parseFrontmatter } from "../../src/text/frontmatter.ts";

const ALWAYS = "When working in this project";

// deno-fmt-ignore
const wordings = [
  ["a plain order always applies", ["Use pnpm,\n never npm."], [ALWAYS, "Use pnpm, never npm."]],
  ["a leading condition is the situation", ["before a release, run `make a, b`"], ["Before a release", "run `make a, b`"]],
  ["a very short order is lengthened", ["Use uv"], [ALWAYS, "Rule: Use uv"]],
  ["a second comma leaves it whole", ["When editing a, b or c, run make"], [ALWAYS, "When editing a, b or c, run make"]],
  ["a bare situation gets its When", ["Add -race.", "running tests"], ["When running tests", "Add -race."]],
  ["a situation keeps its own first word", ["Add -race.", "in src/api"], ["In src/api", "Add -race."]],
  ["another script gets no English", ["Add -race.", "при запуске тестов"], ["при запуске тестов", "Add -race."]],
];

for (const [name, [text, when], [trigger, action]] of wordings) {
  Deno.test(name, () => assert.deepEqual(wordLesson(text, when, "project"), { trigger, action }));
}

const head = "---\nname: pm\ndescription: The package manager is pnpm\nmetadata:\n  type: feedback\n---\n\n";

// deno-fmt-ignore
const notes = [
  ["a fact takes in how to apply it", `${head}Use **pnpm** for\n\`**/*.js\`\n**Why:** one lock file\n\n**How to apply:** See [[ci]].`, ["Use pnpm for `**/*.js`. How to apply: See ci."]],
  ["a long fact gives way to its description", head + "word ".repeat(100), ["The package manager is pnpm"]],
  ["so does one that leads to code", `${head}Run this:\n\`\`\`\npnpm i\n\`\`\`\n`, ["The package manager is pnpm"]],
  ["an index holds no note", "# Memory\n- [Package manager](pm.md) — pnpm\n- [CI](ci.md)\n", []],
  ["each item of a plain list is a note", "## Tests\n- Run make check\n  - not make test\n* Use port 5433\n\n| a | b |\n", ["Run make check; not make test", "Use port 5433"]],
  ["a list stays with the line that leads it", "Never edit:\n- gen/\n- vendor/\n\n- Use tabs here\n", ["Never edit: gen/; vendor/", "Use tabs here"]],
];

for (const [name, file, texts] of notes) {
  Deno.test(name, () => {
    for (const saved of [file, file.replaceAll("\n", "\r\n")]) {
      assert.deepEqual(parseNotes(parseFrontmatter(saved)).map(({ text }) => text), texts);
    }
  });
}
