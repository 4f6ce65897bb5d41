// A lint rule that the edits of several sessions broke.
import * as z from "zod";
import { appendToGroup } from "../../../text/groups.ts";
import { fileLanguage } from "../../capture/facts/languages.ts";
import type { Session, ToolCall } from "../sessions.ts";
import {
  bySupport,
  countSessions,
  evidenceBySession,
  type Occurrence,
  oncePerSession,
  type Signal,
  type SignalResult,
} from "../signal.ts";
import { CauseTracker } from "./cause.ts";
import { type Report, wordAction } from "./lesson.ts";

/** A rule must be reported in three sessions, and the edits of two must have caused it. */
const MIN_SESSIONS = 3;
const MIN_CAUSED = 2;

/** Codes of errors that stop a build. Nobody needs telling to avoid those. */
const COMPILE_ERROR = /^(?:TS[12]\d{3}|TS7\d{3}|TS18\d{3}|E0\d{3}|CS\d{4})$/;

const patternSchema = z.object({ language: z.string(), rule: z.string(), command: z.string().optional() });

const ruleKey = (language: string, rule: string) => `${language}:${rule}`;

interface Index {
  reports: Map<string, Report[]>;
  /** By rule: edits that switched it off. */
  silenced: Map<string, ToolCall[]>;
  /** By language and command: its last run in each session, if code of that language was edited before it. */
  checks: Map<string, ToolCall[]>;
}

function buildIndex(sessions: readonly Session[], commandHead: (command: string) => string): Index {
  const index: Index = { reports: new Map(), silenced: new Map(), checks: new Map() };
  for (const { acts } of sessions) {
    const edited = new Set<string>();
    const checks = new Map<string, ToolCall>();
    const causes = new CauseTracker();
    for (const act of acts) {
      const { diagnostics = [], files = [], silenced = [], commands = [], error } = act.facts;
      const caused = causes.next(act);
      for (const found of diagnostics) {
        appendToGroup(index.reports, ruleKey(found.language, found.rule), {
          ...found,
          act,
          isCaused: caused.has(found.rule),
        });
      }
      for (const rule of silenced) appendToGroup(index.silenced, rule, act);
      for (const file of files) edited.add(fileLanguage(file));
      for (const command of error && !error.inSource ? [] : commands) {
        for (const language of edited) checks.set(ruleKey(language, commandHead(command)), act);
      }
    }
    for (const [key, act] of checks) appendToGroup(index.checks, key, act);
  }
  return index;
}

function buildDraft(
  key: string,
  reports: Report[],
  commandHead: (command: string) => string,
): SignalResult["drafts"][number] {
  const { language, rule } = reports[0]!;
  const caused = reports.filter(({ isCaused }) => isCaused);
  const { action, concrete } = wordAction(caused.length > 0 ? caused : reports);
  // What many sessions print and few cause is an old warning, which an earlier release may have proposed.
  const isOld = countSessions(caused) < MIN_CAUSED && countSessions(reports) >= MIN_SESSIONS;
  const [command] = bySupport(
    oncePerSession(reports),
    ({ act }) => act.facts.commands?.map(commandHead).toReversed(),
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
  read(sessions, parse) {
    const commandHead = (command: string) => parse(command).head;
    const { reports, silenced, checks } = buildIndex(sessions, commandHead);
    return {
      drafts: [...reports].map(([key, ofRule]) => buildDraft(key, ofRule, commandHead)),
      occurrences(stored) {
        const pattern = patternSchema.safeParse(stored).data;
        if (!pattern) return undefined;
        const { language, rule, command = "" } = pattern;
        const runs = new Set(
          reports.get(ruleKey(language, rule))?.filter((it) => it.isCaused).map(({ act }) => act),
        );
        const note = `An edit silenced ${rule} with a comment instead of following it`;
        return [
          ...[...runs].map((act): Occurrence => ({ kind: "mistake", act })),
          ...(checks.get(ruleKey(language, command)) ?? []).map((act): Occurrence => ({
            kind: "followed",
            act,
          })),
          ...(silenced.get(rule) ?? []).map((act): Occurrence => ({ kind: "against", act, note })),
        ];
      },
    };
  },
};
