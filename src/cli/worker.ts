// The entry of every worker. `Deno.exit` here would not set the exit code, so the code is posted.
import { runJob } from "./run_job.ts";
import type { Job, WorkerMessage } from "../sandbox/spawn.ts";

const scope = self as unknown as {
  onmessage: (event: MessageEvent<Job>) => void;
  postMessage(message: WorkerMessage): void;
};

scope.onmessage = async ({ data }) => scope.postMessage(await runJob(data));
scope.postMessage("ready");
