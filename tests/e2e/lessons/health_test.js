import assert from "node:assert/strict";
import { scratchTest } from "../../support/scratch.js";
import { TOKEN } from "./support.js";

function sarif(...results) {
  const rules = [{
    id: "no-await-in-loop",
    help: { text: "Collect the promises and await them together." },
    messageStrings: { found: { text: "Unexpected {0} in a loop" } },
  }, { id: "unused", help: { text: "`{name}` is unused" } }];
  return { version: "2.1.0", runs: [{ tool: { driver: { name: "eslint", rules } }, results }] };
}

const FAILING_TEST = `import test from "node:test";
test("totals <are> rounded", () => { throw new Error("\\u001b[31mnot rounded"); });
test("passes", () => {});
test("is skipped", { skip: true }, () => {});
`;

scratchTest("a complaint in two snapshots becomes a candidate, from SARIF, JUnit and lcov", async (s) => {
  const locations = [{
    physicalLocation: { artifactLocation: { uri: `file://${s.project}/src/my%20cart.js` } },
  }];
  const standing = [
    { ruleIndex: 0, message: { id: "found", arguments: ["await"] }, locations },
    {
      ruleId: "unused",
      kind: null,
      message: { text: "`os` is unused", arguments: null },
      fixes: [{ description: { text: "Remove the import `os`" } }],
    },
    {
      ruleId: "hushed",
      level: null,
      ruleIndex: null,
      message: { text: "It is suppressed" },
      suppressions: [{ kind: "inSource" }],
    },
    { ruleId: "leak", message: { text: `Found the token ${TOKEN}` } },
  ];
  s.write("lint.sarif", sarif(...standing, { ruleId: "once", message: { text: "Only in the first run" } }));
  s.write("cart.test.mjs", FAILING_TEST);
  s.write(
    "junit.xml",
    (await s.start(["node", "--test", "--test-reporter=junit", "cart.test.mjs"]).done).stdout,
  );
  const records = [[`${s.project}/src/thin.js`, 1, 0], ["src/both.js", 1, 0], ["src/both.js", 0, 3]];
  s.write(
    "lcov.info",
    records.map(([file, a, b]) => `TN:\r\nSF:${file}\r\nDA:1,${a}\r\nDA:2,${b}\r\nend_of_record\r\n`).join(
      "",
    ),
  );

  const record = "health record lint.sarif junit.xml lcov.info";
  const { findings, refused } = await s.json(record);
  assert.deepEqual([findings, refused], [5, 1]);
  await s.ok(`${record} --skill other/part`);
  assert.deepEqual((await s.json("learn extract")).created, []);

  s.write("lint.sarif", sarif(...standing));
  await s.ok(record);
  await s.ok("learn extract");
  const lessons = await s.json("learn list");
  assert.match(lessons.splice(1, 1)[0].action, /^Delete .*\(eslint: "`os` is unused"\)/);
  assert.deepEqual(
    lessons.map(({ trigger, action, confidence }) => [trigger, action.slice(0, 70), confidence]),
    [
      [
        "When changing code that eslint checks for no-await-in-loop",
        "Collect the promises and await them together.",
        0.4,
      ],
      [
        'When changing code that the test "totals <are> rounded" covers',
        "Run that test before you finish, since it has failed in several record",
        0.4,
      ],
      [
        "When changing code that has few tests",
        "Add tests with the change. Line coverage is under 80% in src/thin.js.",
        0.4,
      ],
    ],
  );
  assert.equal(lessons[0].evidence[0].note, "src/my cart.js: Unexpected await in a loop");
  const stored = JSON.stringify(s.tree(".metaproject"));
  assert.ok(!stored.includes(TOKEN) && !stored.includes(s.project));
  assert.deepEqual((await s.json("learn extract")).reinforced, []);
}, { needs: ["node"] });

scratchTest("a report that is cut off or of another kind is refused, and nothing is recorded", async (s) => {
  s.write("good.info", "SF:a.js\nLF:10\nLH:1\nend_of_record\n");
  const bad = [
    "",
    "hello",
    '{"runs": [',
    '{"name": "x"}',
    "<testsuite><testcase",
    "<html/>",
    "SF:a.js\nDA:1,0\n",
    "<testsuite>".repeat(50_000),
  ];
  for (const stdin of bad) await s.refused("health record good.info -", "health-report-invalid", { stdin });
  await s.refused("health record absent.xml", "input-not-found");
  assert.deepEqual(s.tree(".metaproject"), {});
});

scratchTest("recording keeps its newest 30 snapshots, and any that another program wrote", async (s) => {
  const dir = ".metaproject/data/health/history";
  const own = Array.from({ length: 30 }, (_, n) => `2020-01-01T00-00-${10 + n}-000Z-abcd.json`);
  const foreign = "2019-01-01T00-00-00-000Z.json";
  for (const name of [foreign, ...own]) s.write(`${dir}/${name}`, {});
  await s.ok("health record", { stdin: "SF:a.js\nend_of_record\n" });
  assert.deepEqual(Object.keys(s.tree(dir)).slice(0, -1), [foreign, ...own.slice(1)]);
});
