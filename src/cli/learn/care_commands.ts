// The commands that look after stored lessons.
import { STATUSES } from "../../knowledge/lesson_text.ts";
import { type Call, combineGrants } from "../../sandbox/grant.ts";
import { learningDir } from "../../store/layout.ts";
import { type Scope, SCOPES, selectScopes } from "../../store/roots.ts";
import { type Command, command, json } from "../command.ts";
import { id, PERSON } from "./decision_commands.ts";
import { acceptGrant, deliveryGrant, lessonDecisionGrant, standingGrant, withdrawalGrant } from "./grants.ts";
import { guardFlags } from "./guard_flags.ts";

const scope = { brief: "Only this scope (default: the project's, then your own)", values: SCOPES } as const;

type ScopedCall = Call<{ scope: Scope | undefined }>;

/** A project's grant covers the user's lessons too. */
function widestScope({ roots, input }: ScopedCall): Scope {
  return selectScopes(roots, input.scope)[0]!;
}

const readGrant = (call: ScopedCall) => standingGrant(call.roots, widestScope(call));
const pinGrant = (call: ScopedCall) => deliveryGrant(call.roots, widestScope(call));

export const commands: readonly Command[] = [
  command({
    name: "learn show",
    brief: "Show a lesson with all its evidence, and whether agents get it",
    examples: ["keryx learn show 1c9e04b7"],
    args: { id },
    flags: { scope, json },
    grant: readGrant,
    load: async () => (await import("./show.ts")).show,
  }),
  command({
    name: "learn search",
    brief: "Find lessons by their words, best match first",
    examples: ["keryx learn search integration tests", "keryx learn search pnpm --status accepted --json"],
    args: { words: { brief: "What to look for", variadic: true } },
    flags: { status: { brief: "Only this status", values: STATUSES }, scope, json },
    grant: readGrant,
    load: async () => (await import("./list.ts")).search,
  }),
  command({
    name: "learn edit",
    brief: "Reword a lesson, and accept the new wording",
    details:
      `Without a flag it opens a line editor. An empty value takes that part of the condition away. Shows the result and asks once.\n${PERSON}`,
    examples: [
      "keryx learn edit 1c9e04b7",
      'keryx learn edit 1c9e04b7 --action "Run `make check` first."',
      "keryx learn edit 1c9e04b7 --command npm --mode stop",
    ],
    args: { id },
    flags: {
      when: { brief: "The new situation", placeholder: "situation" },
      action: { brief: "What to do in it", placeholder: "text" },
      ...guardFlags,
      scope,
    },
    grant: (call) =>
      combineGrants(
        acceptGrant(call.roots, widestScope(call), [call.input.when, call.input.action].join(" ")),
        withdrawalGrant(call.roots, widestScope(call)),
      ),
    load: async () => (await import("./edit.ts")).edit,
  }),
  command({
    name: "learn restore",
    brief: "Make a rejected, retired or expired lesson a candidate again",
    details: PERSON,
    examples: ["keryx learn restore 1c9e04b7"],
    args: { id },
    flags: { scope },
    grant: (call) => {
      const folders = selectScopes(call.roots, call.input.scope).map((it) => learningDir(call.roots, it));
      return lessonDecisionGrant(call.roots, widestScope(call), ...folders);
    },
    load: async () => (await import("./care.ts")).restore,
  }),
  command({
    name: "learn pin",
    brief: "Deliver an accepted lesson before all that are not pinned",
    details: PERSON,
    examples: ["keryx learn pin 1c9e04b7"],
    args: { id },
    flags: { scope },
    grant: pinGrant,
    load: async () => (await import("./care.ts")).pin,
  }),
  command({
    name: "learn unpin",
    brief: "Take a lesson's pin away",
    details: PERSON,
    examples: ["keryx learn unpin 1c9e04b7"],
    args: { id },
    flags: { scope },
    grant: pinGrant,
    load: async () => (await import("./care.ts")).unpin,
  }),
];
