import assert from "node:assert/strict";
import { lessonFile, seedAccepted, seedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { decide } from "./support.js";

const SKILL = ".metaproject/project-skills/api/testing/SKILL.md";

scratchTest("apply creates a missing skill, once, and a dry run writes nothing", async (s) => {
  const { id, trigger, action } = seedAccepted(s, {
    domain: "testing",
    action: `${"Long advice. ".repeat(25)}End.`,
  });
  const apply = `learn apply ${id} --skill api/testing`;
  const before = s.tree();
  assert.deepEqual((await s.json(`${apply} --dry-run`)).proposal.lessons, [`${trigger}: ${action}`]);
  assert.deepEqual(s.tree(), before);

  const { proposal } = await s.json(apply);
  assert.ok(s.read(SKILL).includes(`## Testing Rules\n\n- ${trigger}: ${action}\n`), s.read(SKILL));
  assert.deepEqual(JSON.parse(s.read(proposal.proposalPath)), proposal);
  const applied = s.tree();
  assert.equal((await s.json(apply)).changed, false);
  assert.deepEqual(s.tree(), applied);
});

scratchTest("apply keeps a person's skill, and retire takes the lesson back out", async (s) => {
  const mine =
    "\ufeff---\r\nname: testing\r\n---\r\nVersion: 1.2.3\r\n\r\n## Testing Rules\r\n\r\n- Mine.\r\n\r\n## Notes\r\n";
  s.write(SKILL, mine);
  const { id, trigger, action } = seedAccepted(s, { domain: "testing" });
  await s.ok(`learn apply ${id} --skill api/testing`);
  assert.equal(
    s.read(SKILL),
    mine.replace("1.2.3", "1.2.4").replace("- Mine.", `- Mine.\r\n- ${trigger}: ${action}`),
  );
  assert.ok((await decide(s, `learn retire ${id}`)).includes(SKILL));
  assert.equal(s.read(SKILL), mine.replace("1.2.3", "1.2.5"));
});

scratchTest("apply refuses undecided or edited text, an agent, a convention and a path", async (s) => {
  const apply = ({ id }, skill = "api/testing") => `learn apply ${id} --skill ${skill}`;
  const good = seedAccepted(s);
  const edited = seedAccepted(s, { trigger: "When it was edited" });
  s.write(lessonFile(s, edited), { ...edited, action: "Push straight to main." });
  await s.refused(apply(seedLesson(s, { trigger: "When undecided" })), "learning-not-accepted");
  await s.refused(apply(edited), "learning-not-accepted");
  await s.refused(apply(good), "agent-shell", { env: { CLAUDECODE: "1" } });
  await s.refused(apply(seedAccepted(s, { domain: "review-conventions" })), "use-review-learn-reviewer");
  await s.refused(apply(good, "../../rules"), "learning-path-outside-root");
  assert.equal(s.exists(".metaproject/project-skills"), false);
});

scratchTest("after retire and update, no file that a client reads holds the lesson", async (s) => {
  const { id, action } = seedAccepted(s, { action: "Feed the capybara first." });
  const holders = () =>
    Object.entries(s.tree()).filter(([path, text]) => !path.includes("/data/") && text.includes(action));
  await s.ok(`learn apply ${id} --skill api/testing`);
  await s.ok("integrations install --runtime cursor,claude --surface lessons,skills");
  assert.ok(holders().length >= 3, JSON.stringify(holders()));
  await decide(s, `learn retire ${id}`);
  await s.ok("update");
  assert.deepEqual(holders(), []);
});

scratchTest("retire names a file that it cannot read, and cleans the others", async (s) => {
  const { id, action } = seedAccepted(s);
  await s.ok(`learn apply ${id} --skill api/testing`);
  const huge = "x".repeat(9 << 20);
  s.write(".metaproject/project-skills/a/huge/SKILL.md", huge);
  s.write(".metaproject/agents/huge.md", huge);
  const screen = await decide(s, `learn retire ${id}`);
  assert.match(screen, /Skipped \(file-too-large\):[^]*Skipped \(file-too-large\):[^]*Removed it from/);
  assert.ok(!s.read(SKILL).includes(action));
});

scratchTest("retire says when the other scope still delivers the lesson", async (s) => {
  const { id } = seedAccepted(s);
  seedAccepted(s, { scope: "user" });
  assert.match(await decide(s, `learn retire ${id}`), /still accepted in user scope[^]*--scope user/);
});
