import { resolve } from "pathe";
import type { Ending, Job } from "../sandbox/spawn.ts";
import { System } from "../store/system.ts";
import { allCommands, commandNamed } from "./groups.ts";
import { Output } from "../terminal/output.ts";

/** The worker's half of a command: loads its body and runs it. */
export async function runJob({ command, input, machine, mounts, colour }: Job): Promise<Ending> {
  const out = new Output(colour);
  const next: (readonly string[])[] = [];
  let result: unknown;
  try {
    const body = await (await commandNamed(command)).load();
    const code = await body(input, {
      ...machine,
      system: new System(mounts),
      now: () => new Date(),
      out,
      path: (given) => resolve(machine.roots.cwd, given),
      listCommands: allCommands,
      runNext: (words) => void next.push(words),
      handBack: (value) => void (result = value),
    }) ?? 0;
    return { code, next, result };
  } catch (error) {
    return { code: out.failure(error, input.json === true) };
  }
}
