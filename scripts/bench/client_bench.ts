// What keryx adds to a call that no lesson concerns, in the real Claude Code against a mock on loopback.
import { runClaude } from "../../tests/support/clients/claude.js";
import { eventsOf } from "../../tests/support/sessions.js";
import type { Scratch } from "../../tests/support/scratch.js";
import { projectWithLessons } from "./hook_project.ts";
import { type Benchmark, type Figure, median, NODE_START, race } from "./measure.ts";

const CALLS = 12;
const ROUNDS = 2;
/** How long the mock takes to answer. A real model takes far longer than either. */
const LATENCIES_MS = [0, 150];

/** For each call: from the model's answer that asks for it to the request that holds its result. */
async function timeCalls(scratch: Scratch, latency: number): Promise<number[]> {
  const times: number[] = [];
  let answeredAt = 0;
  const answer = (step: object) =>
    Object.assign(async () => {
      times.push(performance.now() - answeredAt);
      await new Promise((resolve) => setTimeout(resolve, latency));
      answeredAt = performance.now();
      return step;
    }, step);
  const calls = Array.from(
    { length: CALLS },
    (_, n) => ({ tool: "Bash", input: { command: `echo ${n} | cat` } }),
  );
  await runClaude(scratch, { steps: [...calls, { text: "Done." }].map(answer) });
  // The first call also starts the client's shell.
  return times.slice(2);
}

function countCallEvents(scratch: Scratch): number {
  const events = eventsOf(scratch) as { event: string; toolUseId: string | null }[];
  return new Set(events.flatMap(({ event, toolUseId }) => toolUseId ? `${event} ${toolUseId}` : [])).size;
}

const benchmark: Benchmark = async () => {
  const [bare, hooked] = [await projectWithLessons(0), await projectWithLessons(500)];
  try {
    await hooked.ok("integrations install --runtime claude --surface observe,lessons,guard");
    const { node } = await race({ node: NODE_START });
    const figures: Figure[] = [];
    for (const latency of LATENCIES_MS) {
      const without: number[] = [];
      const added: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        without.push(...await timeCalls(bare, latency));
        added.push(...await timeCalls(hooked, latency));
      }
      figures.push({
        name: `Added to a call of ${Math.round(median(without))} ms, the model answering in ${latency} ms`,
        value: median(added) - median(without),
        against: "N",
        baseline: node,
        unit: "ms",
        atMost: 0.5,
      });
    }
    const sent = { against: "sent", baseline: 2 * CALLS * ROUNDS * LATENCIES_MS.length, unit: "events" };
    figures.push({ name: "Stored by the hook", value: countCallEvents(hooked), ...sent });
    await hooked.ok("learn extract");
    return [...figures, {
      name: "Stored after `learn extract`",
      value: countCallEvents(hooked),
      ...sent,
      atLeast: 1,
    }];
  } finally {
    bare.dispose();
    hooked.dispose();
  }
};

export default benchmark;
