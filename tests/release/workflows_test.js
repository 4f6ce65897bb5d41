import assert from "node:assert/strict";
import { ROOT } from "../../scripts/paths.ts";
import { condaTool } from "../../scripts/tools.ts";
import { scratchTest } from "../support/scratch.js";

async function passesSilently(s, argv) {
  assert.deepEqual(await s.start(argv, { cwd: ROOT }).done, { code: 0, stdout: "", stderr: "" });
}

scratchTest("the workflows pass actionlint", async (s) => {
  await passesSilently(s, [await condaTool("actionlint=1.7.12", "actionlint")]);
}, { needs: ["micromamba"] });

scratchTest("the scripts pass shellcheck", async (s) => {
  await passesSilently(s, ["shellcheck", "install.sh", ".ci/run", ".github/actions/verify-bundle/verify.sh"]);
}, { needs: ["shellcheck"] });
