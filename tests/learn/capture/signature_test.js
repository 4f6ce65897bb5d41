import assert from "node:assert/strict";
import * as fc from "fast-check";
import { stripWrappers } from "../../../src/text/shell/wrappers.ts";
import { bash, edit, failed } from "../../support/sessions.js";
import { observed } from "./observed.js";

const signature = (call) => observed(call, call.error && { error: call.error }).facts.error?.message;

const GRADLE = `> Task :app:lint FAILED

FAILURE: Build failed with an exception.

* What went wrong:
Execution failed for task ':app:lint'.
> Failed to apply a plugin.
   > The plugin requires Java 17

* Try:
> Run with --stacktrace option to get the stack trace.
> Run with --scan to get full insights.

BUILD FAILED in 1s`;

const SIGNATURES = [
  [bash("./gradlew lint", GRADLE, 1), "The plugin requires Java 17"],
  [bash("./gradlew lint 2>&1 | tail -30", GRADLE), "The plugin requires Java 17"],
  [
    bash("./gradlew lint | tail", "Reusing the cache.\n> Some plugin says hello\nBUILD SUCCESSFUL"),
    undefined,
  ],
  [bash("cat build.log | tail", GRADLE), undefined],
  [bash("mix compile", "** (Mix) Could not find a Mix.Project", 1), "** (Mix) Could not find a Mix.Project"],
  [
    bash("make -C ui | tail", "make: Verzeichnis wird betreten\nmake: *** Keine Ziele.  Schluss."),
    "make: *** Keine Ziele.  Schluss.",
  ],
  [bash("dotnet build | tail", "MSBUILD : error MSB1003: Projektdatei fehlt"), "MSB1003: Projektdatei fehlt"],
  [bash("mix test", "The database is missing"), "The database is missing"],
  [bash("mix test 2>&1 | tail -20", "The database is missing"), "The database is missing"],
  [bash("npm test | tail", "All good, no failures"), undefined],
  [
    bash("./a.sh", "設定を読み込み中\n接続しています\n確認しています\n証明書の期限が切れています", 1),
    "証明書の期限が切れています",
  ],
  [
    bash("./a.sh", "Vérification\nErreur : la base est verrouillée\nFin du travail en cours", 1),
    "la base est verrouillée",
  ],
  [
    bash("mvn package", "[INFO] Building\n[ERROR] Could not resolve dependencies\n[INFO] Total time: 3 s", 1),
    "Could not resolve dependencies",
  ],
  [
    bash(
      "bun run lint | tail",
      'Volta error: Could not locate `turbo`\nerror: script "lint" exited with code 126',
    ),
    "Could not locate `turbo`",
  ],
  [
    bash(
      "python a.py",
      "Traceback (most recent call last):\n  File \"a.py\"\n    zebra()\nKeyError: 'HOME'",
      1,
    ),
    "KeyError: 'HOME'",
  ],
  [
    bash(
      "python -c 'import yaml'",
      "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'",
      1,
    ),
    "ModuleNotFoundError: No module named 'yaml'",
  ],
  [
    bash("psql -c 'select 1'", 'ERROR:  relation "users" does not exist', 1),
    'relation "users" does not exist',
  ],
  [
    bash("git add dist/a.js", "The following paths are ignored:\ndist\nhint: Use -f", 1),
    "The following paths are ignored: dist",
  ],
  [bash("grep x a.js", "", 1), "exit code 1"],
  [bash("cat a.js; false", "error: the zebra is in the file", 1), "exit code 1"],
  [bash("./a.sh", "error: bad token ghp_aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY2zA4bC", 1), "[redacted:secret]"],
  [
    bash(
      "git commit -m 'the zebra is at the crossing'",
      "error: subject is too long: the zebra is at the crossing",
      1,
    ),
    "subject is too long: …",
  ],
  [
    failed("mcp__notes__add", { text: "the zebra crossing" }, "Cannot save the zebra crossing: full"),
    "Cannot save …",
  ],
  [
    failed("Edit", edit("a.js", "zebra", "b").input, "String to replace not found in file.\nString: zebra"),
    "String to replace not found in file.",
  ],
  [bash("go get x | tail", "go: downloading x v1.0.0"), undefined],
  [bash("npm test | tail", "error: expected in this test\n 3 pass\n 0 fail"), undefined],
  [bash("make", "error: only a remark"), undefined],
];

for (const [call, want] of SIGNATURES) {
  Deno.test(`the signature of ${JSON.stringify(call.output)}`, () => assert.equal(signature(call), want));
}

Deno.test("errors beside `0 fail` behind a pipe are a failure", () => {
  const { outcome, test } =
    observed(bash("bun test | tail", " 73 pass\n 0 fail\n 2 errors\nRan 73 tests")).facts;
  assert.deepEqual([outcome, test.passed], ["failed", false]);
});

Deno.test("every failed call has a signature of at most 200 characters", () => {
  const text = fc.array(
    fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("\n", "error: ", " ", "'", "a.go:1: ")),
    { size: "large" },
  );
  const check = fc.property(
    text,
    fc.constantFrom("./run", "cat a", "npm test", "echo"),
    fc.boolean(),
    (pieces, command, isShell) => {
      const call = isShell ? bash(command, pieces.join(""), 1) : failed("Task", {}, `x${pieces.join("")}`);
      const message = signature(call);
      assert.ok(message.length > 0 && message.length <= 200 && message.isWellFormed());
    },
  );
  return fc.assert(check, { seed: 12, numRuns: 300 });
});

Deno.test("account ids, resource ids and public addresses are masked", () => {
  const kept = (text) => observed(bash(`run ${text}`)).inputPreview.slice(4);
  assert.equal(
    kept("root@203.0.113.7 [2001:db8::7]:22 123456789012.dkr.ecr.example i-0abc123def4567890 sg-0a1b2c3d"),
    "root@<address> [<address>]:22 <id>.dkr.ecr.example i-<id> sg-<id>",
  );
  assert.equal(
    kept("/subscriptions/3f2b8c1e-0d4a-4e7b-9a61-5c2d8e9f0a1b/x projects/48151623/y"),
    "/subscriptions/<id>/x projects/<id>/y",
  );
  const plain = "127.0.0.1:80 10.0.0.7 192.168.1.1 0.0.0.0 pkg==1.2.3.4 v1.2.3.4 2026-01-01 12:30:05";
  assert.equal(kept(plain), plain);
});

const INNER = [
  ["sudo -u postgres psql -l", "psql -l"],
  ["op run -- ./bin/seed x", "./bin/seed x"],
  ["mise exec node@20 -- npm test", "npm test"],
  ["docker run --rm -v .:/src golang go vet", "go vet"],
  ["ssh host docker compose exec web pytest", "pytest"],
  ...[
    "cargo test -- git log",
    "npm run tsc -p x",
    "brew install go tools",
    "gen --lang go out",
    "echo npm test",
    "docker ps",
  ].map((it) => [it, it]),
];

for (const [line, inner] of INNER) {
  Deno.test(`\`${line}\` runs \`${inner}\``, () =>
    assert.equal(stripWrappers(line.split(" ")).join(" "), inner));
}

Deno.test("each word of a long chain of wrappers is read a few times only", () => {
  let reads = 0;
  const words = new Proxy([...Array(6000).fill("sudo"), "make"], { get: (all, key) => (reads++, all[key]) });
  assert.deepEqual(stripWrappers(words), ["make"]);
  assert.ok(reads < 6000 * 20, String(reads));
});
