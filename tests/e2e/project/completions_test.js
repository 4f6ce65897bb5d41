import assert from "node:assert/strict";
import { scratchTest } from "../../support/scratch.js";
import { openTerminal } from "../../support/terminal.js";

const CASES = [
  ["keryx memo", "memory"],
  ["keryx memory han", "handoff"],
  ["keryx memory handoff --from claude --ta", "--target"],
  ["keryx memory handoff --target winds", "windsurf"],
  ["keryx integrations install --surface observe,les", "observe,lessons"],
  ["keryx memory new deci", "decision"],
  ["keryx memory show some-fi", "some-file.md"],
];

const SHELLS = {
  bash: { argv: ["bash", "--norc"], load: "source ../script" },
  zsh: { argv: ["zsh", "-f"], load: "autoload -U compinit; compinit -u -D; source ../script" },
};

for (const [shell, { argv, load }] of Object.entries(SHELLS)) {
  scratchTest(`${shell} completes commands, flags, values and files`, async (s) => {
    s.write("some-file.md", "");
    s.write("../script", `${await s.ok(["completions", shell])}keryx() { echo "ran: $*."; }\n`);
    const terminal = openTerminal(s, argv);
    terminal.type(`${load}; PS1=$((6*7))'> '\n`);
    for (const [typed, completed] of CASES) {
      await terminal.answer("42> ", `${typed}\t\n`);
      await terminal.expect(`ran: ${typed.replace(/^keryx /, "").replace(/\S+$/, completed)}.`);
    }
    terminal.type("exit\n");
    assert.equal((await terminal.finish()).code, 0);
  }, { needs: shell === "zsh" ? ["zsh"] : [] });
}

scratchTest("fish completes commands, flags, values and files", async (s) => {
  s.write("some-file.md", "");
  s.write("../script", await s.ok("completions fish"));
  const asks = CASES.map(([typed]) => `complete -C '${typed}'`).join("; ");
  const { stdout, stderr } = await s.start(["fish", "-N", "-c", `source ../script; ${asks}`]).done;
  assert.deepEqual(stdout.trim().split("\n"), CASES.map(([, completed]) => completed), stderr);
}, { needs: ["fish"] });
