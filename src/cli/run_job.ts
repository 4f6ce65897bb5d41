import { resolve } from "pathe";
import { Refusal } from "../refusal.ts";
import { type Ending, FETCH_STEP, type Job, REGISTER_STEP } from "../sandbox/spawn.ts";
import { System } from "../store/system.ts";
import type { Command } from "./command.ts";
import { allCommands, commandNamed } from "./groups.ts";
import { Output } from "../terminal/output.ts";

async function loadBody(command: string): ReturnType<Command["load"]> {
  if (command === FETCH_STEP) return (await import("./fetch/step.ts")).fetchStep;
  if (command !== REGISTER_STEP) return (await commandNamed(command)).load();
  const { registerProject } = await import("../app/trust/register.ts");
  // If it fails, so does whatever needs it, and that says why.
  return (_, context) => registerProject(context).catch(() => {});
}

/** A command that reads standard input for `-` does not get here, and no grant covers a file of that name. */
function resolveTyped(cwd: string, given: string): string {
  if (given !== "-") return resolve(cwd, given);
  throw new Refusal(
    "input-not-found",
    "This command takes a path here, and not `-`",
    "Name a file or a folder.",
    given,
  );
}

/** The worker's half of a command: loads its body and runs it. */
export async function runJob(
  { command, input, machine, mounts, colour, fetched = new Map() }: Job,
): Promise<Ending> {
  const out = new Output(colour);
  const next: (readonly string[])[] = [];
  let result: unknown;
  let fetch: readonly string[] | undefined;
  try {
    const body = await loadBody(command);
    const code = await body(input, {
      ...machine,
      system: new System(mounts),
      now: () => new Date(),
      out,
      fetched,
      requestFetch: (names) => void (fetch = names),
      path: (given) => resolveTyped(machine.roots.cwd, given),
      listCommands: allCommands,
      runNext: (words) => void next.push(words),
      handBack: (value) => void (result = value),
    }) ?? 0;
    return { code, next, result, fetch };
  } catch (error) {
    return { code: out.failure(error, input.json === true) };
  }
}
