// `learn guard --hook`. It opens its log and keeps only the right to read, for the records of the lessons that
// the call concerns. It gives that up too before it parses a command. Any fault leaves it silent, so the call runs.
import { findCodec } from "../clients/codecs.ts";
import { findPlaces } from "../learn/capture/privacy.ts";
import { checkActivity } from "../learn/guard/check.ts";
import { indexedConditions } from "../learn/guard/conditions.ts";
import { GuardLog } from "../learn/guard/log.ts";
import { grantMounts } from "../sandbox/resolve.ts";
import { SCOPES } from "../store/roots.ts";
import { revokeAll, writeAll } from "../store/runtime.ts";
import { System } from "../store/system.ts";
import { locateTrust } from "../store/trust_state.ts";
import { encode } from "../text/strings.ts";
import { guardHookGrant } from "./grants.ts";
import { readActivity } from "./observe_input.ts";
import { givesWay } from "./precedence.ts";
import { hookCaller, locateProject } from "./project.ts";

export async function runHook(args: readonly string[]): Promise<void> {
  const client = hookCaller(args);
  const answers = findCodec(client)?.guard;
  const { roots, alias } = locateProject(client);
  if (roots.initialised) roots.trust = locateTrust(roots);
  const store = { roots, system: new System(grantMounts(guardHookGrant(roots), roots)) };
  const conditions = givesWay("guard", args, roots)
    ? []
    : SCOPES.flatMap((scope) => indexedConditions(store, scope));
  const log = conditions.length > 0 ? new GuardLog(store) : undefined;
  revokeAll({ except: "read" });
  // Taken even when there is nothing to check, so that the client's write does not fail.
  const activity = await readActivity(client);
  if (!log || !answers || !activity) return;
  const verdict = await checkActivity(activity, {
    store,
    places: findPlaces(roots, alias),
    conditions,
    log,
    canRemind: answers.remind("", activity.event) !== undefined,
    mayRunTwice: answers.runsPerFilter,
    now: new Date(),
    release: revokeAll,
  });
  if (!verdict?.text) return;
  const answer = verdict.denies ? answers.deny(verdict.text) : answers.remind(verdict.text, activity.event);
  writeAll(Deno.stdout, encode(`${JSON.stringify(answer)}\n`));
}
