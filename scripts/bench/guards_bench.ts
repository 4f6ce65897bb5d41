// Learns from the first half of each project's sessions, accepts the inbox as it is, and plays the second half.
import { copyFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Lesson } from "../../src/knowledge/lesson.ts";
import { isVague } from "../../src/learn/signals/mistakes/failures.ts";
import { compareText } from "../../src/text/strings.ts";
import { ROOT } from "../paths.ts";
import { play, type PlayedCall, readTranscript } from "./guards_replay.ts";
import { type Benchmark, type Figure, invoke, KERYX } from "./measure.ts";
import { findProjects } from "./projects.ts";

/** The cards that say what to do. An open question has no fix to give. */
async function learn(transcripts: readonly string[], cwd: string): Promise<Lesson[]> {
  const history = join(cwd, "history");
  mkdirSync(history, { recursive: true });
  for (const path of transcripts) copyFileSync(path, join(history, basename(path)));
  const keryx = (...words: string[]) =>
    invoke({ argv: [KERYX, ...words], cwd, env: { HOME: `${cwd}-home` } });
  mkdirSync(`${cwd}-home`);
  await keryx("init");
  await keryx("learn", "import", "--from", "claude", history);
  await keryx("learn", "extract");
  const { candidates } = JSON.parse(await keryx("learn", "review", "--json"));
  return candidates.filter(({ needsWording }: Lesson) => !needsWording);
}

/** The later shell failures whose cause two of the earlier sessions met. */
function findKnown(earlier: readonly PlayedCall[], later: readonly PlayedCall[]): PlayedCall[] {
  const failed = (calls: readonly PlayedCall[]) => calls.filter(({ isShell, failure }) => isShell && failure);
  const byCause = Map.groupBy(failed(earlier), ({ failure }) => failure!.cause);
  return failed(later).filter(({ failure }) =>
    new Set(byCause.get(failure!.cause)?.map((it) => it.session)).size >= 2
  );
}

async function measureProject(history: string, cwd: string) {
  const paths = readdirSync(history, { recursive: true, encoding: "utf8" }).filter((it) =>
    it.endsWith(".jsonl")
  );
  const sessions = await Promise.all(paths.map(async (name) => {
    const path = join(history, name);
    const activities = await readTranscript(path);
    return { path, activities, at: String(activities[0]?.at) };
  }));
  sessions.sort((a, b) => compareText(a.at, b.at));
  const [first, second] = [sessions.slice(0, sessions.length >> 1), sessions.slice(sessions.length >> 1)];
  const lessons = await learn(first.map(({ path }) => path), cwd);
  const later = second.flatMap(({ activities }) => play(activities, lessons));
  const known = findKnown(first.flatMap(({ activities }) => play(activities, [])), later);
  const mistakes = known.filter(({ failure }) => !isVague(failure!));
  return { known, mistakes, passing: later.filter(({ isShell, failure }) => isShell && !failure) };
}

const caught = (calls: readonly PlayedCall[]) =>
  calls.filter(({ denied, answered }) => denied || answered).length;
const denied = (calls: readonly PlayedCall[]) => calls.filter((call) => call.denied).length;

const benchmark: Benchmark = async (dir, folder = join(ROOT, "../shared/data/projects")) => {
  if (!existsSync(folder)) {
    console.log(`\nSkipped guards: there is no ${folder}. Name a folder of projects' transcripts.`);
    return [];
  }
  const all: Awaited<ReturnType<typeof measureProject>> = { known: [], mistakes: [], passing: [] };
  for (const [name, history] of await findProjects(resolve(folder), dir)) {
    const { known, mistakes, passing } = await measureProject(history, join(dir, name));
    console.log(
      `\n#### ${name}\n\n${caught(known)} of ${known.length} known failures caught, ${
        denied(known)
      } of them before they ran; ` +
        `${denied(passing)} of ${passing.length} passing calls denied.\n`,
    );
    for (const [cause, calls] of Map.groupBy(known, ({ failure }) => failure!.cause)) {
      console.log(
        `- ${caught(calls)} of ${calls.length}${isVague(calls[0]!.failure!) ? " (vague)" : ""}: ${cause}`,
      );
    }
    all.known.push(...known);
    all.mistakes.push(...mistakes);
    all.passing.push(...passing);
  }
  const share = (name: string, value: number, against: string, { length }: readonly PlayedCall[]): Figure => (
    { name, value, against, baseline: length, unit: "calls" }
  );
  return [
    { ...share("Known failures stopped or answered", caught(all.known), "all", all.known), atLeast: 0.6 },
    share("Of those, stopped before they ran", denied(all.known), "all", all.known),
    share(
      "The same without faults in the code and failures that name no cause",
      caught(all.mistakes),
      "all",
      all.mistakes,
    ),
    { ...share("Passing shell calls denied", denied(all.passing), "all", all.passing), atMost: 0.005 },
  ];
};

export default benchmark;
