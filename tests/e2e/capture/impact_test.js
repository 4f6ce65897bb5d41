import assert from "node:assert/strict";
import fs from "node:fs";
import { seedAccepted, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, failed, learnFrom, OBSERVATIONS, recorded, tool } from "../../support/sessions.js";

const MISTAKE = [bash("gh pr diff 1 --stat", "unknown flag: --stat", 1), bash("gh pr diff 1 --name-only")];
const FOLLOWED = [bash("gh pr diff 2 --name-only")];
const UNRELATED = [bash("make")];
const later = () => ({ at: Date.now() + 60_000 });

async function accept(s, { id }) {
  const terminal = s.terminal(["learn", "accept", id]);
  await terminal.answer("[y/N]", "y");
  assert.equal((await terminal.finish()).code, 0);
}

scratchTest("impact compares the sessions before and after acceptance, and outlives them", async (s) => {
  assert.match(await s.ok("learn impact"), /No lesson is accepted yet/);
  const [lesson] = await learnFrom(s, [MISTAKE, MISTAKE, MISTAKE, UNRELATED]);
  const old = fs.readdirSync(s.path(OBSERVATIONS));
  await accept(s, lesson);
  assert.match(await s.ok("learn impact"), /Too little data/);

  await learnFrom(s, [FOLLOWED, FOLLOWED, UNRELATED, MISTAKE], later());
  const text = await s.ok("learn impact");
  assert.match(
    text,
    /before +█{16} +0\.75 per session +3 mistakes in 4 sessions\n +after +█{6}·{10} +0\.25 /,
  );
  assert.match(text, /67% fewer mistakes .* by chance\. Followed in 2 sessions/);
  const followed = async () => {
    await s.ok("learn extract");
    return storedLesson(s, lesson).evidence.filter(({ note }) => note === "The lesson was followed").length;
  };
  assert.equal(await followed(), 0, "no agent was given the lesson");
  await s.ok("integrations install --runtime claude --surface lessons");
  assert.equal(await followed(), 2);

  const before = await s.json("learn impact");
  for (const name of old) {
    fs.renameSync(s.path(`${OBSERVATIONS}/${name}`), s.path(`${OBSERVATIONS}/2020${name.slice(4)}`));
  }
  assert.equal((await s.json("learn extract")).prunedFiles.length, 1);
  assert.deepEqual(await s.json("learn impact"), before);
});

scratchTest(
  "a clean lint run after an edit follows a lint lesson; a candidate gains nothing from one",
  async (s) => {
    const lint = recorded("mypy");
    const session = [edit(/^\S+\.py/m.exec(lint.output)[0], "1", "2"), lint];
    const found = await learnFrom(s, [session, session, session]);
    const [accepted, waiting] = found.filter(({ domain }) => domain === "code-style");
    await accept(s, accepted);
    const clean = { ...lint, output: "Success: no issues found", exitCode: 0 };
    await learnFrom(s, [[edit("a.py", "1", "2"), clean], [clean], [edit("a.md", "1", "2"), clean]], {
      ...later(),
      clientsGetLessons: true,
    });
    assert.deepEqual([storedLesson(s, accepted).confidence, storedLesson(s, waiting).confidence], [
      0.61,
      0.4,
    ]);
  },
);

scratchTest("a lesson whose mistake sessions cannot show says so", async (s) => {
  seedAccepted(s, { provenance: { extractor: "reviewer-comment" } });
  assert.equal((await s.json("learn impact")).lessons[0].verdict, "not-measurable");
});

scratchTest("a look for a file in the wrong place counts, however the client words its error", async (s) => {
  const sessions = ["File does not exist.", "File not found: /srv/app/src/db.rs", "NO SUCH FILE"].map((
    error,
  ) => [
    failed("Read", { file_path: "/srv/app/src/db.rs" }, error),
    tool("Read", { file_path: "/srv/app/src/db/mod.rs" }),
  ]);
  const [lesson] = await learnFrom(s, sessions);
  await accept(s, lesson);
  assert.match(await s.ok("learn impact"), /3 mistakes in 3 sessions/);
});
