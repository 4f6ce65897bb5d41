// What the SessionStart hook costs with 500 accepted lessons, beside 500 candidates that it must not read.
import { mkdirSync } from "node:fs";
import { textDigest } from "../../src/knowledge/lesson_text.ts";
import { recordText } from "../../src/store/records.ts";
import { lessonRecord } from "../../tests/support/lessons.js";
import { type Benchmark, invoke, KERYX, NODE_START, race } from "./measure.ts";

const ACCEPTED = 500;

function seed(learning: string): void {
  mkdirSync(`${learning}/candidates`, { recursive: true });
  let log = "";
  for (let at = 0; at < 2 * ACCEPTED; at++) {
    const status = at % 2 === 0 ? "accepted" : "candidate";
    const fields = {
      trigger: `When running the tests of service ${at}`,
      status,
      sessions: 2 + at % 7,
      confidence: at / 1000,
    };
    const lesson = lessonRecord(fields);
    Deno.writeTextFileSync(`${learning}/candidates/${lesson.id}.json`, recordText(lesson));
    const decision = {
      schemaVersion: 1,
      action: "accept",
      id: lesson.id,
      scope: "project",
      actor: "bench",
      tty: true,
    };
    if (status === "accepted") {
      log += `${JSON.stringify({ ...decision, at: lesson.createdAt, digest: textDigest(lesson) })}\n`;
    }
  }
  Deno.writeTextFileSync(`${learning}/decisions.jsonl`, log);
}

const benchmark: Benchmark = async (dir) => {
  seed(`${dir}/.metaproject/data/learning`);
  // In a checkout, the first command takes the untracked log for the user's own.
  mkdirSync(`${dir}/.git`);
  // Leaves the note of what ranks too low, as each accept and extract does.
  await invoke({ argv: [KERYX, "learn", "extract"], cwd: dir, env: { HOME: dir } });
  const context = (...flags: string[]) => ({
    async run() {
      const output = await invoke({
        argv: [KERYX, "learn", "context", ...flags],
        cwd: dir,
        env: { HOME: dir },
      });
      if (output.length < 3000) throw new Error(`Too little was delivered: ${output}`);
    },
  });
  const empty = `${dir}/empty`;
  mkdirSync(`${empty}/.metaproject`, { recursive: true });
  const floor = {
    run: () => invoke({ argv: [KERYX, "learn", "context"], cwd: empty, env: { HOME: empty } }),
  };
  const times = await race(
    { hook: context("--hook", "claude"), plain: context(), floor, node: NODE_START },
    31,
  );
  const against = { against: "node -e 0", baseline: times.node, unit: "ms" };
  return [
    {
      name: `learn context --hook claude, ${ACCEPTED} accepted lessons`,
      value: times.hook,
      ...against,
      atMost: 1.5,
    },
    { name: `learn context, ${ACCEPTED} accepted lessons`, value: times.plain, ...against, atMost: 1.5 },
    { name: "learn context, no lesson", value: times.floor, ...against },
  ];
};

export default benchmark;
