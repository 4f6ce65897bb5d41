import type { FetchResults } from "../bundle/sources/request.ts";
import type { Env, Machine } from "../store/host.ts";
import type { Mount } from "../store/mounts.ts";
import type { Grant } from "./grant.ts";
import { type Permissions, resolveGrant } from "./resolve.ts";

/** The `command` of a job that fetches a source, and of one that registers a project. */
export const FETCH_STEP = "fetch step";
export const REGISTER_STEP = "register step";

/** What the launcher hands to a worker. */
export interface Job {
  command: string;
  input: Readonly<Record<string, unknown>>;
  machine: Machine;
  mounts: readonly Mount[];
  /** False under `NO_COLOR` or a dumb terminal. */
  colour: boolean;
  fetched?: FetchResults;
}

export interface Ending {
  code: number;
  /** Command lines that the job asks to have run next. */
  next?: readonly (readonly string[])[];
  /** The sources that the job asks to have fetched, before it runs again. */
  fetch?: readonly string[];
  /** What the job hands back to whoever started it. */
  result?: unknown;
}

export type WorkerMessage = "ready" | Ending;

/**
 * Runs a job in a worker that holds only `permissions`, and resolves to how it ended. `onReady` is the
 * earliest moment to drop the launcher's own grants: sooner, the worker may lose its grants with them.
 */
export function runInWorker(job: Job, permissions: Permissions, onReady = () => {}): Promise<Ending> {
  // Deno reads an empty list as "everything".
  const only = (list: string[]) => list.length > 0 && list;
  const worker = new Worker(new URL("./worker.js", Deno.mainModule), {
    type: "module",
    deno: {
      permissions: {
        read: only(permissions.read),
        write: only(permissions.write),
        net: only(permissions.net),
        run: only(permissions.run),
        env: false,
        sys: false,
        ffi: false,
      },
    },
  });
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      if (data !== "ready") return resolve(data);
      onReady();
      worker.postMessage(job);
    };
  });
}

/** Runs a step that comes before `next`, under a grant of its own. The launcher keeps its grants, for `next`. */
export function runStep(
  next: Job,
  step: Pick<Job, "command" | "input">,
  grant: Grant,
  env: Env,
): Promise<Ending> {
  const { mounts, permissions, ...granted } = resolveGrant(grant, next.machine.roots, env);
  return runInWorker({ ...next, ...step, machine: { ...next.machine, ...granted }, mounts }, permissions);
}
