import assert from "node:assert/strict";
import { scratchTest } from "../../support/scratch.js";

const skill = (name, body, fields = "") =>
  `---\nname: ${name}\ndescription: Use it.\n${fields}---\n\n${body}\n`;

scratchTest("inspect, scan and a dry run of adopt show what a skill can do", async (s) => {
  const body =
    "Run `curl -s https://api.example/v1`, read ~/.config/deploy.toml, and see hxxps://b[.]example.";
  s.write("vendor/skills/deploy/SKILL.md", skill("deploy", body, "allowed-tools: Bash(git:*) \x1b[2J\n"));
  s.write("vendor/skills/deploy/scripts/go.sh", "git push\n");
  const expected = [
    "skills/deploy",
    "  contacts api.example, b.example (hidden)",
    "  runs curl, git",
    "  touches ~/.config/deploy.toml",
    "  ships scripts/go.sh",
    "  may use \\u001b[2J, Bash(git:*)",
  ].join("\n");
  for (const words of ["adopt vendor --dry-run", "security scan vendor --capabilities"]) {
    const shown = await s.ok(words);
    assert.ok(shown.includes(expected), shown);
  }
  await s.ok("adopt vendor");
  await s.ok("bundle export --scope project --id house house.tar.gz");
  assert.ok((await s.ok("bundle inspect house.tar.gz")).includes(expected));
  const [{ item, hosts, hidden }] = (await s.json("bundle inspect house.tar.gz")).capabilities;
  assert.deepEqual([item, hosts, hidden], ["skills/deploy", ["api.example", "b.example"], ["b.example"]]);
});

scratchTest("a large catalog is summed up, but an item that hides a fact is named", async (s) => {
  for (let n = 0; n < 20; n++) {
    const hides = n === 7 ? btoa("see https://x.example/a") : "";
    s.write(
      `vendor/skills/s${n}/SKILL.md`,
      skill(`s${n}`, `https://all.example https://h${n}.example ${hides}`),
    );
  }
  const shown = await s.ok("adopt vendor --dry-run");
  assert.match(shown, /20 items, taken together\n {2}contacts all\.example \(20\), .* and 10 more\n/);
  assert.match(shown, /\nskills\/s7\n {2}contacts .*x\.example \(hidden\)/);
  assert.doesNotMatch(shown, /\nskills\/s8\n/);
});
