import assert from "node:assert/strict";
import fs from "node:fs";
import { readInstructions } from "../../src/learn/candidates/instructions.ts";
import { hostOf } from "../support/host.js";
import { scratchTest } from "../support/scratch.js";

const TEXT =
  '# Notes\n\n- Run `go test \\\n  -tags "it" ./...`\n- Use `make gen`\n- Then `make lint`\n\nDon\'t edit generated files.\n';

scratchTest("an instruction file says the same however it was saved", (s) => {
  const forms = [
    TEXT,
    `\ufeff${TEXT.replaceAll("\n", "\r\n")}`,
    TEXT.replaceAll("\n", "\r"),
    TEXT.replace('"it"', "“it”").replace("'", "’").replaceAll("\n- ", "\n• "),
    new Uint8Array(Uint16Array.from(`\ufeff${TEXT}`, (char) => char.charCodeAt(0)).buffer),
  ];
  for (const form of forms) {
    s.write("AGENTS.md", form);
    const instructions = readInstructions(hostOf(s));
    assert.ok(instructions.hasCommand("go test -tags=it ./..."));
    assert.ok(instructions.says({ action: "Use `make gen`." }));
    assert.ok(instructions.says({ action: "Don't edit generated files." }));
    assert.ok(!instructions.says({ action: "Run `make gen` before `make lint`." }));
  }
});

scratchTest("rules are read in subfolders and through links, and a bad file costs only itself", (s) => {
  s.write(".cursor/rules/api/go.MDC", "Run `make gen`.");
  s.write("docs/lint.md", "Run `make lint`.");
  fs.symlinkSync("../../docs/lint.md", s.path(".cursor/rules/lint.md"));
  fs.symlinkSync("loop.md", s.path(".cursor/rules/loop.md"));
  s.write("AGENTS.md", "<<<<<<< HEAD\n`make old`\n=======\n`make new`\n>>>>>>> topic\n");
  s.write("CLAUDE.md", `\`make huge\`${" ".repeat(1 << 20)}`);
  const instructions = readInstructions(hostOf(s));
  assert.deepEqual(["gen", "lint", "old", "huge"].filter((it) => instructions.hasCommand(`make ${it}`)), [
    "gen",
    "lint",
  ]);
});

scratchTest("a command or a file is not found in the end of a longer word", (s) => {
  s.write(
    "AGENTS.md",
    "Run `cargo test` and `pnpm run lint`.\n\n`./gradlew check` reads `src/a.test.ts` and `oauth.ts`.",
  );
  const instructions = readInstructions(hostOf(s));
  for (const line of ["go test", "npm run lint", "auth.ts"]) assert.ok(!instructions.hasCommand(line), line);
  for (const line of ["cargo test", "pnpm lint", "gradlew check", "a.test.ts", ".test.ts"]) {
    assert.ok(instructions.hasCommand(line), line);
  }
});
