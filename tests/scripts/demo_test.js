import assert from "node:assert/strict";
import { ROOT } from "../../scripts/paths.ts";
import { scratchTest } from "../support/scratch.js";

scratchTest("the demo runs unattended, also from an agent's shell, and leaves nothing behind", async (s) => {
  const temp = s.path("../temp");
  Deno.mkdirSync(temp);
  const env = {
    DENO_DIR: undefined,
    ...Deno.env.toObject(),
    CLAUDECODE: "1",
    KERYX_HOME: s.home,
    TMPDIR: temp,
  };
  const { code, stdout, stderr } = await s.start([Deno.execPath(), "task", "demo"], {
    cwd: ROOT,
    env,
  }).done;
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /accept-requires-terminal[^]*Accepted\.[^]*- When `deno test` fails.*--allow-read/);
  assert.match(stdout, /3 failed calls in 3 sessions[^]*you said this in 3 sessions/);
  assert.match(stdout, /in its context[^]*- When working in this project: Update the changelog/);
  assert.deepEqual([s.homeFiles(), s.tree(temp)], [{}, {}]);
});
