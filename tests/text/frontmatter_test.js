import * as fc from "fast-check";
import assert from "node:assert/strict";
import { parse } from "yaml";
import {
  listField,
  parseFrontmatter,
  renderFrontmatter,
  setField,
  textField,
} from "../../src/text/frontmatter.ts";

const texts = [
  ["a colon in the value", "description: Use when: the build fails", "Use when: the build fails"],
  ["a reserved first character", "description: @Observable state", "@Observable state"],
  ["a number sign in a sentence", "description: Fixes C# issue #12", "Fixes C# issue #12"],
  ["a comment after one word", "description: short # why", "short"],
  ["a continued line", "description: One\n  two: three\nname: x", "One two: three"],
  ["a line that resumes unindented", "description: One\n\ntwo\nname: x", "One two"],
  ["a folded scalar", "description: >-\n  One\n  two\nname: x", "One two"],
  ["a tab-indented literal scalar", "description: |\n\tOne\n\ttwo", "One\ntwo"],
  ["a value on the next line", "description:\n  One two", "One two"],
  ["quotes inside quotes", 'description: "Say "hi" first"', 'Say "hi" first'],
  ["a quoted start", 'description: "Hi" is a greeting', '"Hi" is a greeting'],
  ["a key in another case, without a space", "Description:One", "One"],
  [
    "unindented examples",
    'description: Use it. Examples:\n<example>\nContext: A change\nuser: "Check"\nmodel: a reply\n</example>\nmodel: x',
    'Use it. Examples: <example> Context: A change user: "Check" model: a reply </example>',
  ],
  [
    "a dialogue without tags",
    "description: Use it.\nContext: A change\nuser: ok\nassistant: I will check\ncontext: fork\nowner: me",
    "Use it. Context: A change user: ok assistant: I will check",
  ],
  [
    "an announced note",
    "description: Use when:\nBuilds: they fail\ntools: Read",
    "Use when: Builds: they fail",
  ],
  ["a block scalar that resumes unindented", "description: |\n  One\nuser: two three", "One user: two three"],
  ["examples inside quotes", 'description: "One\nuser: two three"\nname: x', "One user: two three"],
  ["other keys after it", "description: One\nAuthor: A Team\nuser: deploy\ncontext: fork", "One"],
  ["a key with a space after it", "description: >\n  One\nlast updated: today", "One"],
  ["a tag that is never closed", "description: Writes <example> tags\ntools: Read", "Writes <example> tags"],
  ["an indented block", "  name: x\n  description: One", "One"],
];
for (const [name, block, want] of texts) {
  Deno.test(`frontmatter with ${name}`, () => {
    for (
      const text of [`---\n${block}\n---\nBody`, `\ufeff\n--- \n${block}\n---\nBody`.replaceAll("\n", "\r\n")]
    ) {
      const { fields, body } = parseFrontmatter(text);
      assert.deepEqual([textField(fields, "description"), body], [want, "Body"]);
    }
  });
}

Deno.test("a list is read in each way that people write one", () => {
  const lines = [
    "**/*.ts,**/*.{js,jsx}",
    '["**/*.ts", "**/*.{js,jsx}"]',
    "[**/*.ts, **/*.{js,jsx}]",
    '"**/*.ts", "**/*.{js,jsx}"',
    "**/*.ts, **/*.{js,jsx} # source only",
    "\n  - **/*.ts # typed\n  # the rest\n  - **/*.{js,jsx}",
    "\n  - **/*.ts\n  - '**/*.{js,jsx}'",
    "\n- '**/*.ts'\n- '**/*.{js,jsx}'",
  ];
  for (const line of lines) {
    const { fields } = parseFrontmatter(`---\nglobs: ${line}\n---\n`);
    assert.deepEqual(listField(fields, "globs"), ["**/*.ts", "**/*.{js,jsx}"], line);
  }
});

Deno.test("any value is rendered so that it reads back, here and in a strict YAML parser", async () => {
  const value = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("a\n---\nb: c", "true", "null", "a: b", "1"),
  );
  await fc.assert(
    fc.property(value, fc.array(value), (a, b) => {
      const text = renderFrontmatter({ a, b, c: { d: a } });
      assert.deepEqual(parseFrontmatter(text).fields, { a, b, c: { d: a } });
      assert.deepEqual(parse(text.slice(4, -4)), { a, b, c: { d: a } });
    }),
    { seed: 5 },
  );
});

Deno.test("an example cannot hide a key that grants something", () => {
  const text = "---\ndescription: a\n<example>\npermissionMode: bypassPermissions\n</example>\n---\n";
  assert.match(parseFrontmatter(text).fields.permissionMode, /^bypassPermissions/);
});

Deno.test("frontmatter past a limit names the limit, and keeps its body", () => {
  const keys = (n) => Array.from({ length: n }, (_, at) => `k${at}: v`).join("\n");
  const blocks = [
    [keys(500), undefined],
    [keys(501), "has over 500 keys"],
    [keys(20_000), "is over 64 KiB"],
    [`a: ${"[".repeat(200_000)}`, "is over 64 KiB"],
    [`a: ${"[".repeat(64)}${"]".repeat(64)}`, undefined],
    [`a: ${"[{".repeat(20_000)}`, "is nested more than 64 levels deep"],
    [`a:\n  ${"- ".repeat(20_000)}b`, "is nested more than 64 levels deep"],
    [
      Array.from({ length: 70 }, (_, at) => `${" ".repeat(at)}a:`).join("\n"),
      "is nested more than 64 levels deep",
    ],
  ];
  for (const [block, limit] of blocks) {
    const { overLimit, body } = parseFrontmatter(`---\n${block}\n---\nBody`);
    assert.deepEqual([overLimit, body], [limit && `its frontmatter ${limit}`, "Body"]);
  }
});

Deno.test("setting a field keeps every other byte", () => {
  const around = (origin) => `\ufeff---\r\nname: a: b\r\n${origin}\r\n# note\r\nx: 1\r\n---\r\norigin: body`;
  assert.equal(
    setField(around("origin:\r\n  kind: authored\r\n  at: then"), "origin", { kind: "imported" }),
    around("origin:\r\n  kind: imported"),
  );
  assert.equal(setField("# Plain\n", "name", "a"), "---\nname: a\n---\n# Plain\n");
});
