// The commands that really test, lint and build this project, as one lesson.
import { MAX_TEXT } from "../../knowledge/lesson_text.ts";
import { memoize } from "../../text/memoize.ts";
import { shellQuote } from "../../text/strings.ts";
import type { Instructions } from "../candidates/instructions.ts";
import { ELIDED } from "../capture/mask.ts";
import { isFlag } from "../../text/shell/wrappers.ts";
import { codeSpan, type Command, type CommandReader } from "./command.ts";
import { commandJob, isFixer, type Job, taskName } from "./jobs.ts";
import { didItsJob } from "./mistakes/attempts.ts";
import { isCosmetic } from "./mistakes/change.ts";
import type { Session, ToolCall } from "./sessions.ts";
import {
  bySupport,
  countSessions,
  oncePerSession,
  type Signal,
  type SignalDraft,
  toEvidence,
} from "./signal.ts";

const PROJECT_COMMANDS = "project-commands";

const MIN_SESSIONS = 3;
/** One plain command, such as `npm test`, is what an agent tries first, and is worth saying only if much used. */
const MIN_SESSIONS_ALONE = 8;
const MAX_PER_JOB = 2;
/** In the order in which they are said. */
const VERBS: Record<Job, string> = {
  test: "test",
  lint: "lint",
  typecheck: "type-check",
  build: "build",
  check: "check",
  format: "format",
  generate: "after adding or changing sources, regenerate first",
};

interface Run {
  call: ToolCall;
  command: Command;
  job: Job;
  /** Where it ran, if not in the project's top folder. */
  folder: string;
  worked: boolean;
}

interface UsualCommand {
  job: Job;
  line: string;
  folder: string;
  runs: Run[];
  sessions: number;
  /** Whether most sessions first ran its task wrongly, so that it is the fix of a recurring mistake. */
  isFix: boolean;
}

function changeFolder(folder: string, target = "~"): string {
  if (target === "." || target.startsWith("./")) return target.slice(2).replace(/\/$/, "");
  // A session's own `cd ui` may already be counted in the folder that the client reports.
  const name = target.replace(/\/$/, "");
  return folder === "" || folder === name || /^[/~$.]/.test(name) ? name : `${folder}/${name}`;
}

function checkingJob(command: Command): Job | undefined {
  const job = command.text.includes(ELIDED) ? undefined : commandJob(command);
  return job === "format" || !isFixer(command) ? job : undefined;
}

/** Only sessions are counted, so a run that repeats one of its session is left out. */
function findRuns(sessions: readonly Session[], parse: CommandReader): Run[] {
  const findJob = memoize(checkingJob);
  const runs: Run[] = [];
  for (const { calls } of sessions) {
    const last = new Map<Command, Run>();
    for (const call of calls) {
      let folder = call.facts.folder ?? "";
      for (const command of call.facts.commands?.map(parse) ?? []) {
        if (command.program === "cd") folder = changeFolder(folder, command.inner[1]);
        const job = findJob(command);
        if (!job) continue;
        const [run, before] = [{ call, command, job, folder, worked: didItsJob(call) }, last.get(command)];
        if (before?.folder !== folder || before.worked !== run.worked) runs.push(run);
        last.set(command, run);
      }
    }
  }
  return runs;
}

/** A flag with the word after it, or a word alone. What only changes the printing is left out. */
function splitUnits({ env, words }: Command): string[] {
  const all = [...env, ...words];
  return all.flatMap((word, at) => {
    const takesValue = (index: number) =>
      isFlag(all[index] ?? "") && !/[=:]/.test(all[index]!) &&
      all[index + 1] !== undefined && !all[index + 1]!.startsWith("-");
    if (takesValue(at - 1)) return [];
    const isNoise = isCosmetic(word.split("=")[0]!);
    // `-v ./...` is a flag and a path, but `-v minimal` is one setting.
    if (isNoise) return takesValue(at) && !/^\w+$/.test(all[at + 1]!) ? all[at + 1]! : [];
    return takesValue(at) ? `${word} ${all[at + 1]}` : word;
  });
}

/** The command as most sessions ran it, without the names of single tests and files. */
function usualLine(runs: readonly Run[]): string {
  const total = countSessions(runs);
  const units = memoize(splitUnits);
  const ranked = bySupport(runs, ({ command }) => units(command));
  const common = new Set(ranked.filter(({ sessions }) => sessions * 2 >= total).map(({ value }) => value));
  const rankLines = (toLine: (command: Command) => string) => {
    const line = memoize(toLine);
    return bySupport(runs, ({ command }) => line(command));
  };
  const lines = rankLines((command) => units(command).join(" "));
  const commonPart = (command: Command) => units(command).filter((unit) => common.has(unit)).join(" ");
  const core = rankLines((command) => commonPart(command).replace(/ --$/, ""))[0]!.value;
  // Only a line that was really run is known to work. `go test` may always have come with a package.
  const used = lines.filter(({ sessions }) => sessions > 1);
  const best = used.find(({ value }) => value === core) ??
    used.find(({ value, sessions }) => sessions * 5 >= total && !/\/\S+\.\w+$/.test(value));
  const quoted = (best?.value ?? core).split(" ").map((word) =>
    /[|&;()<>*?]/.test(word) ? shellQuote(word) : word
  );
  return [...quoted, ...best || lines.some(({ value }) => value === core) ? [] : ["<target>"]].join(" ");
}

/** How sessions usually run one task, if enough of them do. */
function readUsualCommand(ofTask: readonly Run[]): UsualCommand | undefined {
  const { worked: runs = [], failed = [] } = Object.groupBy(ofTask, (it) => it.worked ? "worked" : "failed");
  const sessions = countSessions(runs);
  // A command that fails for its own reasons in most sessions is a mistake, and no way of working.
  if (sessions < MIN_SESSIONS || sessions * 2 <= countSessions(ofTask)) return undefined;
  const { job } = runs[0]!;
  const line = usualLine(runs);
  if (!line || (job === "generate" && line.endsWith(">"))) return undefined;
  const [place] = bySupport(runs, ({ folder }) => folder);
  const folder = place!.sessions * 4 >= sessions * 3 && !/^[/~$.]/.test(place!.value) ? place!.value : "";
  return { job, line, folder, runs, sessions, isFix: countSessions(failed) * 2 > sessions };
}

function findUsualCommands(all: readonly Run[]): UsualCommand[] {
  const task = memoize((command: Command) => `${commandJob(command)} ${taskName(command)}`);
  const found = [...Map.groupBy(all, ({ command }) => task(command)).values()]
    .flatMap((ofTask) => readUsualCommand(ofTask) ?? []).sort((a, b) => b.sessions - a.sessions);
  return Object.keys(VERBS).flatMap((job) => {
    const ofJob = found.filter((it) => it.job === job);
    // A second command for a job is another part of the project, or a task that is run about as often.
    return ofJob.filter((it, at) =>
      ofJob.slice(0, at).every((other) => other.folder !== it.folder || it.sessions * 3 >= other.sessions * 2)
    ).slice(0, MAX_PER_JOB);
  });
}

function describe(commands: readonly UsualCommand[]): string {
  const text = [...Map.groupBy(commands, ({ job }) => job)].map(([job, ofJob]) =>
    `${VERBS[job]} with ${
      ofJob.map(({ line, folder }) => codeSpan(line) + (folder && ` from ${folder}/`)).join(" and ")
    }`
  ).join("; ");
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

function draftLesson(usual: readonly UsualCommand[], instructions: Instructions): SignalDraft[] {
  if (usual.length === 0) return [];
  const unsaid = usual.filter(({ line }) => !instructions.hasCommand(line));
  const commands = unsaid.length > 0 ? unsaid : [...usual];
  while (commands.length > 1 && describe(commands).length > MAX_TEXT) {
    const rarest = commands.reduce((rarest, it) => it.sessions < rarest.sessions ? it : rarest);
    commands.splice(commands.indexOf(rarest), 1);
  }
  const runs = oncePerSession(commands.flatMap((it) => it.runs));
  const [{ line, folder, runs: [first] }] = commands as [UsualCommand];
  const isPlain = commands.length === 1 && line === first!.command.head && !folder;
  return [{
    domain: "testing",
    key: PROJECT_COMMANDS,
    minSessions: MIN_SESSIONS,
    isNoise: unsaid.every(({ isFix }) => isFix),
    trigger: "When checking a change in this project",
    action: describe(commands),
    usefulness: isPlain && runs.length < MIN_SESSIONS_ALONE ? 0.4 : 0.9,
    evidence: runs.map(({ call, command }) => toEvidence(call, codeSpan(command.text))),
  }];
}

export const projectCommands: Signal = {
  names: [PROJECT_COMMANDS],
  read: (sessions, parse, instructions) => ({
    drafts: draftLesson(findUsualCommands(findRuns(sessions, parse)), instructions),
  }),
};
