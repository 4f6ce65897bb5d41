import assert from "node:assert/strict";
import { decisionsOf, lessonFile, seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { decide, refusedAtTerminal } from "./support.js";

const migrations = (s, fields) =>
  ["adding", "renaming", "dropping"].map((verb) =>
    seedAccepted(s, { trigger: `When ${verb} a database column in a migration`, confidence: 0.75, ...fields })
  );

scratchTest("graduate proposes by topic, and never links lessons by a template's words", async (s) => {
  migrations(s);
  seedLesson(s, { trigger: "When copying a database column in a migration" });
  for (const verb of ["building", "pushing"]) seedAccepted(s, { trigger: `When ${verb} the docker image` });
  for (const name of ["cart", "login"]) {
    seedAccepted(s, { trigger: `When running the tests of the file ${name}`, domain: "testing" });
  }
  seedAccepted(s, { trigger: "When rebasing a branch", domain: "workflow", confidence: 0.7 });
  const { proposals } = await s.json("learn graduate");
  assert.deepEqual(
    proposals.map(({ target, members, suggestedName }) => [target, members.length, suggestedName]),
    [
      ["agent", 3, "database-column-migration"],
      ["skill", 2, "docker-image-building"],
      ["rule", 1, "rebasing-branch"],
    ],
  );
  assert.deepEqual((await s.json("learn graduate --domain workflow")).proposals, [proposals[2]]);
  const screen = await refusedAtTerminal(s, "learn graduate apply grad-skill", "graduate-apply-agent-only");
  assert.ok(screen.includes(`--origin learned --source-ref ${proposals[1].members[0]}`), screen);
  assert.deepEqual(Object.keys(s.tree(".metaproject")).filter((path) => !path.startsWith("data/")), []);
  for (const step of proposals[1].nextSteps) await s.ok(step.replace(/^keryx /, ""));
  assert.match(
    s.read(".metaproject/project-skills/learned/docker-image-building/SKILL.md"),
    /When pushing the docker/,
  );
});

scratchTest("a proposal names a topic only if its lessons have keywords", async (s) => {
  for (const trigger of ["When working in this project", "When rebasing a branch"]) {
    seedAccepted(s, { trigger, domain: "workflow", confidence: 0.7 });
  }
  assert.deepEqual((await s.json("learn graduate")).proposals.map(({ summary }) => summary).sort(), [
    "1 accepted workflow lesson",
    "1 accepted workflow lesson about rebasing, branch",
  ]);
});

scratchTest("graduate apply writes an agent of accepted text, and replaces none", async (s) => {
  const [first, second] = migrations(s);
  const [{ proposalId }] = (await s.json("learn graduate")).proposals;
  const apply = `learn graduate apply ${proposalId}`;
  const intact = storedLesson(s, second);
  assert.ok(s.exists(intact.graduation.proposalPath));
  s.write(lessonFile(s, second), { ...intact, action: "Drop the whole table." });
  await refusedAtTerminal(s, apply, "learning-not-accepted");
  s.write(lessonFile(s, second), intact);

  await decide(s, apply);
  const agent = s.read(".metaproject/agents/database-column-migration.md");
  assert.ok(
    agent.includes(`kind: learned\n  sourceRef: ${first.id}`) && agent.includes(second.trigger),
    agent,
  );
  assert.deepEqual([decisionsOf(s).at(-1).action, decisionsOf(s).at(-1).id], ["graduate-apply", proposalId]);
  await s.ok("agents verify");
  await refusedAtTerminal(s, apply, "agent-candidate-exists");
});

scratchTest("prune deletes old observations and expires overdue candidates only", async (s) => {
  const ttl = { expiresAt: "2020-01-01T00:00:00Z" };
  const overdue = [seedLesson(s, { ttl }), seedLesson(s, { ttl, scope: "user" })];
  const others = [
    seedLesson(s, { trigger: "When it is new" }),
    seedAccepted(s, { trigger: "When it is decided", ttl }),
  ];
  const today = `${new Date().toISOString().slice(0, 10)}.jsonl`;
  for (const name of ["2020-01-01.jsonl", today]) {
    s.write(`.metaproject/data/learning/observations/${name}`, "");
  }
  const before = s.tree(s.dir);
  const plan = await s.json("learn prune --dry-run");
  assert.deepEqual(s.tree(s.dir), before);
  assert.deepEqual(await s.json("learn prune"), { ...plan, dryRun: false });
  assert.deepEqual([...overdue, ...others].map((it) => storedLesson(s, it).status), [
    "expired",
    "expired",
    "candidate",
    "accepted",
  ]);
  assert.deepEqual(Object.keys(s.tree(".metaproject/data/learning/observations")), [today]);
});
