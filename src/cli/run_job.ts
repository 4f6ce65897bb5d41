import { resolve } from "pathe";
import { type Ending, FETCH_STEP, type Job } from "../sandbox/spawn.ts";
import { System } from "../store/system.ts";
import { allCommands, commandNamed } from "./groups.ts";
import { Output } from "../terminal/output.ts";

/** The worker's half of a command: loads its body and runs it. */
export async function runJob(
  { command, input, machine, mounts, colour, fetched = new Map() }: Job,
): Promise<Ending> {
  const out = new Output(colour);
  const next: (readonly string[])[] = [];
  let result: unknown;
  let fetch: readonly string[] | undefined;
  try {
    const body = command === FETCH_STEP
      ? (await import("./fetch/step.ts")).fetchStep
      : await (await commandNamed(command)).load();
    const code = await body(input, {
      ...machine,
      system: new System(mounts),
      now: () => new Date(),
      out,
      fetched,
      requestFetch: (names) => void (fetch = names),
      path: (given) => resolve(machine.roots.cwd, given),
      listCommands: allCommands,
      runNext: (words) => void next.push(words),
      handBack: (value) => void (result = value),
    }) ?? 0;
    return { code, next, result, fetch };
  } catch (error) {
    return { code: out.failure(error, input.json === true) };
  }
}
