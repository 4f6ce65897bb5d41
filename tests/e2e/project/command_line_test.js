import assert from "node:assert/strict";
import { KERYX, scratchTest } from "../../support/scratch.js";

scratchTest("it runs alone in an empty folder, and creates nothing there", async (s) => {
  const env = { PATH: "" };
  assert.match(await s.ok("--version", { env }), /^keryx \d+\.\d+\.\d+ \(Deno \d+\.\d+\.\d+\)\n$/);
  for (const words of ["--help", "memory", "help memory list", "memory list -h", "permissions --help"]) {
    assert.match(await s.ok(words, { env }), /\nEXAMPLES\n {2}keryx /);
  }
  await s.ok("memory list", { env });
  assert.deepEqual([s.tree(), s.tree(s.home), s.exists(`${s.home}/.keryx`)], [{}, {}, false]);
}, { bare: true });

scratchTest("wrong usage exits 2 and says what was meant", async (s) => {
  const cases = [
    ["memroy list", /Did you mean `keryx memory`/],
    ["memory lists", /Did you mean `keryx memory list`/],
    ["memory list --scop user", /did you mean --scope/],
    ["memory list --scope team", /project\|user/],
    ["memory search a --limit many", /whole number/],
    ["memory show", /id/],
    ["permissions memory", /Add one of: new, list/],
  ];
  for (const [words, message] of cases) {
    const { code, stdout, stderr } = await s.run(words);
    assert.deepEqual([code, stdout], [2, ""], words);
    assert.match(stderr, message);
  }
  const { stdout } = await s.run("memory list --nope --json");
  assert.deepEqual(JSON.parse(stdout).refusals.map(({ reason }) => reason), ["usage"]);
});

scratchTest("a command that reads no standard input says so of `-`", async (s) => {
  for (const command of ["security scan -", "bundle verify -", "bundle import -", "session import -"]) {
    const { code, stderr } = await s.run(command);
    assert.equal(code, 1, command);
    assert.match(stderr, /input-not-found: This command takes a path here/, command);
  }
});

scratchTest("stored text cannot drive the terminal, and colour obeys NO_COLOR", async (s) => {
  s.write(".metaproject/memory/lessons/a.md", "# Bad \x1b]0;title\x07 \x9b2J \u202e\n");
  const coloured = s.terminal("memory list");
  await coloured.finish();
  assert.ok(coloured.raw().includes("\x1b[2m  lessons/"));
  assert.ok(coloured.raw().includes("Bad \\u001b]0;title\\u0007 \\u009b2J \\u202e"));
  const plain = s.terminal("memory list", { env: { NO_COLOR: "1" } });
  await plain.finish();
  assert.ok(!plain.raw().includes("\x1b"));
  assert.doesNotMatch(await s.ok("memory show a --json"), /[\x9b\u202e]/);
});

scratchTest("a reader that stops early causes no error", async (s) => {
  s.write(".metaproject/memory/lessons/a.md", `# Long\n${"line\n".repeat(100_000)}`);
  const { stdout, stderr } = await s.start(["sh", "-c", '"$0" memory show a | head -1', KERYX]).done;
  assert.deepEqual([stdout, stderr], ["# Long\n", ""]);
});
