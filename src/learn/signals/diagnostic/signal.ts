// A lint rule that the edits of several sessions broke.
import * as z from "zod";
import { languageOf } from "../../capture/facts/languages.ts";
import { commandReader } from "../command.ts";
import type { Act, Session } from "../sessions.ts";
import {
  append,
  bySupport,
  countSessions,
  evidenceBySession,
  type Occurrence,
  oncePerSession,
  type Reading,
  type Signal,
} from "../signal.ts";
import { CauseTracker } from "./cause.ts";
import { actionFor, type Report } from "./lesson.ts";

/** A rule must be reported in three sessions, and the edits of two must have caused it. */
const MIN_SESSIONS = 3;
const MIN_CAUSED = 2;

/** Codes of errors that stop a build. Nobody needs telling to avoid those. */
const COMPILE_ERROR = /^(?:TS[12]\d{3}|TS7\d{3}|TS18\d{3}|E0\d{3}|CS\d{4})$/;

const patternSchema = z.object({ language: z.string(), rule: z.string(), command: z.string().optional() });

const keyOf = (language: string, rule: string) => `${language}:${rule}`;

interface Index {
  reports: Map<string, Report[]>;
  /** By rule: edits that switched it off. */
  silenced: Map<string, Act[]>;
  /** By language and command: its last run in each session, if code of that language was edited before it. */
  checks: Map<string, Act[]>;
}

function indexOf(sessions: readonly Session[], headOf: (command: string) => string): Index {
  const index: Index = { reports: new Map(), silenced: new Map(), checks: new Map() };
  for (const { acts } of sessions) {
    const edited = new Set<string>();
    const checks = new Map<string, Act>();
    const causes = new CauseTracker();
    for (const act of acts) {
      const { diagnostics = [], files = [], silenced = [], commands = [], error } = act.facts;
      const caused = causes.next(act);
      for (const found of diagnostics) {
        append(index.reports, keyOf(found.language, found.rule), {
          ...found,
          act,
          isCaused: caused.has(found.rule),
        });
      }
      for (const rule of silenced) append(index.silenced, rule, act);
      for (const file of files) edited.add(languageOf(file));
      for (const command of error && !error.inSource ? [] : commands) {
        for (const language of edited) checks.set(keyOf(language, headOf(command)), act);
      }
    }
    for (const [key, act] of checks) append(index.checks, key, act);
  }
  return index;
}

function draftOf(
  key: string,
  reports: Report[],
  headOf: (command: string) => string,
): Reading["drafts"][number] {
  const { language, rule } = reports[0]!;
  const caused = reports.filter(({ isCaused }) => isCaused);
  const { action, concrete } = actionFor(caused.length > 0 ? caused : reports);
  // What many sessions print and few cause is an old warning, which an earlier release may have proposed.
  const isOld = countSessions(caused) < MIN_CAUSED && countSessions(reports) >= MIN_SESSIONS;
  const [command] = bySupport(
    oncePerSession(reports),
    ({ act }) => act.facts.commands?.map(headOf).toReversed() ?? [],
  );
  return {
    domain: "code-style",
    key,
    minSessions: countSessions(reports) >= MIN_SESSIONS && countSessions(caused) === MIN_CAUSED
      ? MIN_CAUSED
      : MIN_SESSIONS,
    trigger: `When writing ${language && `${language} `}code (rule \`${rule}\`)`,
    action,
    usefulness: concrete && !COMPILE_ERROR.test(rule) ? 0.8 : 0.3,
    isNoise: isOld,
    pattern: { language, rule, command: command?.value },
    evidence: evidenceBySession(caused.map(({ act, message }) => ({ act, note: message }))),
  };
}

export const recurringDiagnostic: Signal = {
  names: ["recurring-diagnostic"],
  read(sessions) {
    const parse = commandReader();
    const headOf = (command: string) => parse(command).head;
    const { reports, silenced, checks } = indexOf(sessions, headOf);
    return {
      drafts: [...reports].map(([key, ofRule]) => draftOf(key, ofRule, headOf)),
      occurrences(stored) {
        const pattern = patternSchema.safeParse(stored).data;
        if (!pattern) return undefined;
        const { language, rule, command = "" } = pattern;
        const runs = new Set(
          reports.get(keyOf(language, rule))?.filter((it) => it.isCaused).map(({ act }) => act),
        );
        const note = `An edit silenced ${rule} with a comment instead of following it`;
        return [
          ...[...runs].map((act): Occurrence => ({ kind: "mistake", act })),
          ...(checks.get(keyOf(language, command)) ?? []).map((act): Occurrence => ({
            kind: "followed",
            act,
          })),
          ...(silenced.get(rule) ?? []).map((act): Occurrence => ({ kind: "against", act, note })),
        ];
      },
    };
  },
};
