import fs from "node:fs";
import { join } from "node:path";
import { mockModel } from "../mock_model.js";
import { extendHookLimits } from "./hook_limits.js";
import { isolate } from "./isolate.js";

/** Only keeps a failure from hanging. */
const LIMIT_MS = 240_000;

/** A folder for a client's temporary files that goes away with the test. */
export function tempOf(scratch) {
  const dir = join(scratch.dir, "tmp");
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
}

/**
 * Runs one session of a real client, cut off from everything but a mock that follows `steps`.
 * `launch(mock)` gives the client's `argv` and `env`. Throws unless the client succeeds and takes every step.
 */
export async function drive(scratch, { prompt = "Hello.", steps = [], env, cwd }, launch) {
  const mock = await mockModel(steps, { agent: true });
  const restoreHookLimits = extendHookLimits(scratch);
  try {
    const client = await launch(mock);
    const { child, done } = scratch.start([...await isolate(scratch, mock), ...client.argv], {
      cwd,
      stdin: prompt,
      env: { TMPDIR: tempOf(scratch), ...client.env, ...env },
    });
    const timer = setTimeout(() => child.kill("SIGKILL"), LIMIT_MS);
    const { code, stdout, stderr } = await done.finally(() => clearTimeout(timer));
    if (code !== 0 || mock.steps.length > 0) {
      throw new Error(
        `The client exited with ${code} and left ${mock.steps.length} steps:\n${stderr}\n${stdout}`,
      );
    }
    const events = stdout.split("\n").filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
    return { events, stderr, requests: mock.requests, received: mock.received() };
  } finally {
    restoreHookLimits();
    mock.close();
  }
}
