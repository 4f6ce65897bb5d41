// `--auto`: rounds until the agent claims completion and a verifier confirms it.
import { join, relative } from "pathe";
import { redactSecrets } from "../../security/scan.ts";
import { randomHex } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { writeRecord } from "../../store/records.ts";
import { errorMessage } from "../../refusal.ts";
import { count, oneLine } from "../../text/strings.ts";
import { Blocked } from "../loop/blocked.ts";
import type { Conversation } from "../loop/conversation.ts";
import { type Delegate, READ_ONLY } from "../tools/subagent.ts";
import type { Handover } from "./handover.ts";
import { flowsDir } from "../../store/layout.ts";
import type { View, Workspaces } from "./ports.ts";
import { INCOMPLETE, nextRoundNote, note, ROUND_COMPLETE, VERIFIED, verifierTask } from "./prompts.ts";

const GOAL_FLOW = /\/flows\/goal-[0-9a-f]+\/flow\.json$/;

/** The status of the flow, and then that of its two tasks. */
const STAGES = {
  "in-progress": ["in-progress", "todo"],
  blocked: ["in-progress", "todo"],
  completing: ["done", "in-progress"],
  done: ["done", "done"],
} as const;

interface AutoSetup {
  host: Host;
  view: View;
  workspaces?: Workspaces;
  handover: Handover;
  conversation: Conversation;
  delegate: Delegate;
}

/** A marker counts only on a line of its own, so that the model can mention it without giving it. */
function markerLinePattern(marker: string): RegExp {
  return new RegExp(`^[ \\t*_\`]*${marker}[ \\t*_\`.]*$`, "m");
}

/** Undefined only for a report that confirms the goal and takes nothing back. */
export function findObjection(report: string): string | undefined {
  if (markerLinePattern(VERIFIED).test(report) && !report.includes(INCOMPLETE)) return undefined;
  const rest = report.replace(markerLinePattern(VERIFIED), "").replace(INCOMPLETE, "");
  return rest.replace(/^[\s\p{P}]+/u, "").trim() || "it gave no reason";
}

/** Starts the flow that the goal's workspace shows as Work, and returns the way to move it on. */
function startFlow(
  { host, view, workspaces, handover }: AutoSetup,
  goal: string,
): (status: keyof typeof STAGES) => Promise<void> {
  if (!workspaces) return () => Promise.resolve();
  const id = `goal-${randomHex(6)}`;
  const path = join(flowsDir(host.roots), id, "flow.json");
  const ref = `./${relative(join(host.roots.meta, ".."), path)}`;
  handover.setCourse(goal, ref);
  let begun = false;
  return async (status) => {
    const [work, verify] = STAGES[status];
    const tasks = [
      { id: "work", title: oneLine(redactSecrets(goal), 160), status: work },
      { id: "verify", title: "Check the result", status: verify, dependsOn: ["work"] },
    ];
    const updatedAt = host.now().toISOString();
    writeRecord(host.system, path, { schemaVersion: 1, id, status, updatedAt, tasks });
    // Before the first round the binding may still be that of earlier work.
    const workspace = begun || handover.pinned ? handover.workspace : undefined;
    begun = true;
    if (!workspace) return;
    await workspaces.linkFlow(workspace.id, ref, GOAL_FLOW)
      .catch((error) => view.notice(`The workspace does not show this goal's flow: ${errorMessage(error)}`));
  };
}

async function verify(
  { view, delegate }: AutoSetup,
  goal: string,
  claim: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  view.step({ name: "verify", subject: goal });
  const task = verifierTask(goal, claim);
  const report = await delegate({ name: "verifier", instructions: "", tools: READ_ONLY, task }, signal);
  const objection = findObjection(report);
  view.result({ text: objection === undefined ? "Confirmed." : `Not confirmed: ${objection}` }, false);
  return objection;
}

/** Returns the agent's summary. The goal is already in the conversation. */
export async function runRounds(
  setup: AutoSetup,
  goal: string,
  extraRounds: number,
  signal: AbortSignal,
): Promise<string> {
  const { conversation, view } = setup;
  const claim = markerLinePattern(ROUND_COMPLETE);
  const setStage = startFlow(setup, goal);
  try {
    let objection: string | undefined;
    for (let round = 0; round <= extraRounds; round++) {
      await setStage("in-progress");
      if (round > 0) {
        view.notice(`Round ${round + 1} of at most ${extraRounds + 1}.`);
        conversation.add(note(nextRoundNote(goal, objection)));
        objection = undefined;
      }
      const answer = await conversation.run(signal);
      if (!claim.test(answer)) continue;
      const summary = answer.replace(claim, "").trim();
      await setStage("completing");
      objection = await verify(setup, goal, summary, signal);
      if (objection !== undefined) continue;
      await setStage("done");
      return summary;
    }
    throw new Blocked("budget_exhausted", `The goal is not reached after ${count(extraRounds + 1, "round")}`);
  } catch (error) {
    await setStage("blocked");
    throw error;
  }
}
