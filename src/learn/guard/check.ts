// One call against the accepted lessons, for the guard hook and for keryx's own shell. No zod.
import type { Activity } from "../../clients/activity.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host, Store } from "../../store/host.ts";
import { SCOPES } from "../../store/roots.ts";
import { findPlaces, type Places } from "../capture/privacy.ts";
import { type AcceptedLesson, readUnverifiedLessons, verifyLessons } from "../delivery/accepted.ts";
import { loadCallParser, toCall } from "./call.ts";
import { type IndexedCondition, indexedConditions } from "./conditions.ts";
import { GuardLog } from "./log.ts";
import { type Call, matchCondition, mayMatch } from "./match.ts";
import { judgeCall, type Verdict } from "./verdict.ts";

export interface Guarding {
  store: Store;
  places: Places;
  conditions: readonly IndexedCondition[];
  log: GuardLog;
  /** Whether the client can add text at this moment. */
  canRemind: boolean;
  /** Whether the client starts the hook once for each filter that a call passes. */
  mayRunTwice?: boolean;
  now: Date;
  /** Called once no more files will be opened, and before the command is parsed. */
  release?(): void;
}

function readConcerned({ store, conditions }: Guarding, call: Call): AcceptedLesson[] {
  const ids = new Set(conditions.filter(({ condition }) => mayMatch(condition, call)).map(({ id }) => id));
  if (ids.size === 0) return [];
  return [
    ...verifyLessons(SCOPES.flatMap((scope) => readUnverifiedLessons(store, scope, (id) => ids.has(id)))),
  ];
}

/** Undefined if no lesson concerns the call. A fault is thrown, and the caller lets the call run. */
export async function checkActivity(activity: Activity, guarding: Guarding): Promise<Verdict | undefined> {
  const { event, sessionId, agentId, declined } = activity;
  const { log, now } = guarding;
  const agent = { sessionId, agentId };
  if (event === "session-start" && log.read(agent).length > 0) log.append(agent, [{ action: "forget" }], now);
  if (!event.startsWith("tool-") || declined) return undefined;

  const call = toCall(activity, guarding.places);
  const lessons = readConcerned(guarding, call);
  if (lessons.length === 0) return undefined;
  const parseCall = await loadCallParser();
  guarding.release?.();
  const parsed = parseCall(call);
  const matched = lessons.flatMap((lesson) => {
    const match = lesson.condition && matchCondition(lesson.condition, parsed, lesson.action);
    return match ? { ...lesson, match } : [];
  });
  if (matched.length === 0) return undefined;

  await log.lock();
  // Cut short, so that the log cannot confirm a guess at a secret in the command.
  const digest = sha256(JSON.stringify([sessionId, call.line?.trim() ?? call.files])).slice(0, 6);
  const past = log.read(agent);
  const toolUseId = guarding.mayRunTwice && event === "tool-start" ? activity.toolUseId : undefined;
  // Another process has answered for this very call, which must not pass for its repeat.
  if (toolUseId && past.some((it) => it.toolUseId === toolUseId)) return undefined;
  const verdict = judgeCall(call, digest, matched, past, guarding.canRemind);
  // First, since a stop that is not remembered would never let the repeat through.
  log.append(agent, verdict.events.map((it) => ({ ...it, toolUseId })), now);
  return verdict;
}

/** For keryx's own shell. Needs write access to `guardLogDir`. Never throws: any fault lets the call run. */
export async function guardActivity(
  store: Store & Pick<Host, "now">,
  activity: Activity,
): Promise<Verdict | undefined> {
  let log: GuardLog | undefined;
  try {
    const conditions = SCOPES.flatMap((scope) => indexedConditions(store, scope));
    if (conditions.length === 0) return undefined;
    log = new GuardLog(store);
    const places = findPlaces(store.roots);
    return await checkActivity(activity, {
      store,
      places,
      conditions,
      log,
      canRemind: true,
      now: store.now(),
    });
  } catch {
    return undefined;
  } finally {
    log?.close();
  }
}
