// A lint rule that the edits of several sessions broke.
import * as z from "zod";
import { appendToGroup } from "../../../text/groups.ts";
import type { CommandReader } from "../command.ts";
import type { Session, ToolCall } from "../sessions.ts";
import {
  bySupport,
  countSessions,
  evidenceBySession,
  oncePerSession,
  type Signal,
  type SignalDraft,
  toOccurrences,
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

function buildIndex(sessions: readonly Session[], parse: CommandReader): Index {
  const index: Index = { reports: new Map(), silenced: new Map(), checks: new Map() };
  for (const { calls } of sessions) {
    const checks = new Map<string, ToolCall>();
    const causes = new CauseTracker();
    for (const call of calls) {
      const { diagnostics = [], silenced = [], commands = [], error } = call.facts;
      const caused = causes.next(call);
      for (const found of diagnostics) {
        const report = { ...found, call, isCaused: caused.has(found.rule) };
        appendToGroup(index.reports, ruleKey(found.language, found.rule), report);
      }
      for (const rule of silenced) appendToGroup(index.silenced, rule, call);
      for (const command of error && !error.inSource ? [] : commands) {
        for (const language of causes.languages) checks.set(ruleKey(language, parse(command).head), call);
      }
    }
    for (const [key, call] of checks) appendToGroup(index.checks, key, call);
  }
  return index;
}

function buildDraft(key: string, reports: Report[], parse: CommandReader): SignalDraft {
  const { language, rule } = reports[0]!;
  const caused = reports.filter(({ isCaused }) => isCaused);
  const { action, concrete } = wordAction(caused.length > 0 ? caused : reports);
  // What many sessions print and few cause is an old warning, which an earlier release may have proposed.
  const isOld = countSessions(caused) < MIN_CAUSED && countSessions(reports) >= MIN_SESSIONS;
  const [command] = bySupport(
    oncePerSession(reports),
    ({ call }) => call.facts.commands?.map((text) => parse(text).head).toReversed(),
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
    evidence: evidenceBySession(caused.map(({ call, message }) => ({ call, note: message }))),
  };
}

export const recurringDiagnostic: Signal<z.infer<typeof patternSchema>> = {
  names: ["recurring-diagnostic"],
  patternSchema,
  read(sessions, parse) {
    const { reports, silenced, checks } = buildIndex(sessions, parse);
    return {
      drafts: [...reports].map(([key, ofRule]) => buildDraft(key, ofRule, parse)),
      occurrences({ language, rule, command = "" }) {
        const caused = reports.get(ruleKey(language, rule))?.filter(({ isCaused }) => isCaused);
        const note = `An edit silenced ${rule} with a comment instead of following it`;
        return [
          ...toOccurrences("mistake", new Set(caused?.map(({ call }) => call))),
          ...toOccurrences("followed", checks.get(ruleKey(language, command))),
          ...toOccurrences("against", silenced.get(rule), note),
        ];
      },
    };
  },
};
