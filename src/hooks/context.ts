// `learn context [--hook <client>]`: reads the accepted lessons' files, gives up every permission, then answers.
import { LESSON_DELIVERY } from "../clients/hook_tables.ts";
import { findPublished } from "../knowledge/published_lessons.ts";
import { readUnverifiedLessons } from "../learn/delivery/accepted.ts";
import { isGuarded } from "../learn/delivery/guarded.ts";
import { readOverflow } from "../learn/delivery/overflow.ts";
import { grantMounts } from "../sandbox/resolve.ts";
import { contextHookGrant } from "./grants.ts";
import { peekText } from "../store/peek.ts";
import { revokeAll } from "../store/runtime.ts";
import { System } from "../store/system.ts";
import { inspectCheckout } from "../store/trust_checkout.ts";
import { locateTrust } from "../store/trust_state.ts";
import { PlainOutput } from "../terminal/plain_output.ts";
import { renderAnswer } from "./context_answer.ts";
import { readSessionInstructions } from "./instructions.ts";
import { givesWay } from "./precedence.ts";
import { prepareNotice } from "./notice.ts";
import { hookCaller, locateProject } from "./project.ts";
import { readStartEvent } from "./start_event.ts";

export async function runHook(args: readonly string[]): Promise<void> {
  const forClient = args.length > 0;
  const out = new PlainOutput(false);
  const client = hookCaller(args);
  const { roots } = locateProject(client);
  if (givesWay("context", args, roots)) return;
  if (roots.initialised) {
    roots.trust = locateTrust(roots);
    // Only until the first command after an upgrade or a clone.
    if (roots.trust.unregistered.data) roots.trust = inspectCheckout(roots, roots.trust);
  }
  const system = new System(grantMounts(contextHookGrant(roots, forClient), roots));
  const store = { system, roots };
  // If one scope cannot be read, the other is still delivered.
  const attempt = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      if (!forClient) out.failure(error, false);
      return [];
    }
  };
  const user = attempt(() => readUnverifiedLessons(store, "user"));
  // The project's wording of a user's lesson wins, however low it ranks.
  const twins = new Set(user.map(({ id }) => id));
  const isPublished = findPublished(readSessionInstructions(client, roots));
  // Published lessons make room for those that would not fit.
  const unread = new Set(isPublished ? [] : attempt(() => readOverflow(store)));
  const project = attempt(() =>
    readUnverifiedLessons(store, "project", (id) => twins.has(id) || !unread.has(id))
  );
  const accepted = [...project, ...user].map(({ id }) => id);
  const notice = prepareNotice(store, client, [...accepted, ...unread]);
  const { key, block, forkMark } = LESSON_DELIVERY[client] ?? {};
  const given = block && peekText(`${roots.project}/${block}`);
  const guarded = forClient && isGuarded(store, client);
  if (forkMark) revokeAll({ except: "read" });
  const event = forkMark ? await readStartEvent(forkMark) : undefined;
  revokeAll();
  await renderAnswer([...project, ...user], out, forClient, {
    notice,
    key,
    given,
    isPublished,
    guarded,
    event,
  });
}
