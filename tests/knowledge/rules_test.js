import assert from "node:assert/strict";
import { readRuleScope } from "../../src/knowledge/rules.ts";
import { parseFrontmatter } from "../../src/text/frontmatter.ts";

const ALWAYS = "always";
const CASES = [
  ["globs: **/*.ts", ["**/*.ts"]],
  ["globs: *.ts,*.tsx, Makefile", ["*.ts", "*.tsx", "Makefile"]],
  ["globs: **/*.{ts, tsx}, api/**", ["**/*.{ts,tsx}", "api/**"]],
  ["globs: {api,web}/**", ["{api,web}/**"]],
  ["globs: {api,web}/**/*.{ts,js}", ["{api,web}/**/*.{ts,js}"]],
  ["globs: [**/*.ts, api/**]", ["**/*.ts", "api/**"]],
  ['globs: ["**/*.ts", "api/**"] # both', ["**/*.ts", "api/**"]],
  ['globs: "*.ts", "*.tsx"', ["*.ts", "*.tsx"]],
  ['globs: ["*.ts, *.tsx"]', ["*.ts", "*.tsx"]],
  ["globs: *.ts *.tsx", ["*.ts", "*.tsx"]],
  ["globs: my docs/**", ["my docs/**"]],
  ["globs: [a-z]*.[ch]", ["[a-z]*.[ch]"]],
  ["globs: app/\\[id\\]/*.ts", ["app/\\[id\\]/*.ts"]],
  ["globs: src\\**\\*.cs", ["src/**/*.cs"]],
  ["globs: ./api/**, /web/*.ts, docs/", ["api/**", "web/*.ts", "docs/**"]],
  ["globs: |\n  api/**\n  web/**", ["api/**", "web/**"]],
  ["globs: |\n  Makefile\n  web/**", ["Makefile", "web/**"]],
  ["paths:\n  - **/*.ts\n  - 'api/**'", ["**/*.ts", "api/**"]],
  ["paths:\n- api/** # the server\n- web/**", ["api/**", "web/**"]],
  ["Paths: api/**\nglobs: api/**", ["api/**"]],
  ["applyTo: '**/*.ts,**/*.tsx'", ["**/*.ts", "**/*.tsx"]],
  ["applyTo: api/**, web/** # both", ["api/**", "web/**"]],
  ["inclusion: fileMatch\nfileMatchPattern: api/**", ["api/**"]],
  ["trigger: glob\nglobs: api/**", ["api/**"]],
  ["globs: **/*\nalwaysApply: false", ["**/*"]],
  ["globs: api/**, !api/gen/**", ["api/**"]],
  ["alwaysApply: true", ALWAYS],
  ['alwaysapply: "True"\nglobs: api/**', ALWAYS],
  ["alwaysApply: yes # for now", ALWAYS],
  ["applyTo: **", ALWAYS],
  ["trigger: always_on", ALWAYS],
  ["inclusion: always", ALWAYS],
  ["description: Names", []],
  ["globs:\nalwaysApply: false", []],
  ["globs: []\nalwaysApply:", []],
  ['globs: ""\npaths: [""]', []],
  ["globs: null\npaths: ~", []],
  ["globs: !api/**", []],
  ["globs: a---b", []],
  ["paths:\n  api: true", []],
  ["trigger: manual\nglobs: api/**", []],
];

Deno.test("a rule's scope is read as people write it, with either line end", () => {
  for (const [head, want] of CASES) {
    for (const eol of ["\n", "\r\n"]) {
      const { fields } = parseFrontmatter(`---\n${head}\n---\nText.\n`.replaceAll("\n", eol));
      const { always, globs } = readRuleScope(fields);
      assert.deepEqual(always ? ALWAYS : globs, want, head);
    }
  }
});
