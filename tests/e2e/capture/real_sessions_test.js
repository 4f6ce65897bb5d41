// 183 real Claude Code sessions from github.com/entireio/cli. The expected lessons are model-labelled.
import assert from "node:assert/strict";
import { lessonLine } from "../../../src/knowledge/lesson_text.ts";
import { scratchTest, sharedData } from "../../support/scratch.js";
import { storedText } from "../../support/sessions.js";

const archive = sharedData("data/sessions/sessions.tar.gz");

const RULES =
  ("errcheck wrapcheck gocritic gosec nilerr unused dupl goconst revive ireturn exhaustive noctx " +
    "unparam maintidx nolintlint usetesting").split(" ");
const CORRECTIONS = [
  /integration_test\/: Add `-tags=integration` to `go test`/,
  /gh pr diff --stat`: Use `--name-only`/,
  /failed to push some refs.*": Run `git pull --rebase` first/,
  /comments\/<id>`: Run `gh api \S+\/comments --paginate`/,
];

scratchTest("real sessions give the expected lessons, and no wrong one", async (s) => {
  assert.equal((await s.start(["tar", "xzf", archive, "-C", s.home]).done).code, 0);
  assert.equal((await s.json(["learn", "import", "--from", "claude", s.home])).sessions, 183);
  await s.ok("learn extract");
  const { candidates } = await s.json("learn review");
  assert.ok(candidates.length <= 30);
  const rules = candidates.flatMap(({ signal }) => signal.pattern?.rule ?? []);
  assert.deepEqual(rules.toSorted(), RULES.toSorted());
  for (const pattern of CORRECTIONS) {
    assert.ok(candidates.some((it) => pattern.test(lessonLine(it))), String(pattern));
  }
  const all = (await s.json("learn review --all")).candidates;
  assert.equal(
    all.filter(({ provenance }) => provenance.extractor === "command-correction").length,
    CORRECTIONS.length,
  );
  assert.doesNotMatch(all.map(lessonLine).join("\n"), /\| ?(tail|head)/);
  assert.doesNotMatch(storedText(s), /\/home\/dev/);
}, { ignore: !archive });
