// Puts a run together from the features that it needs.
import { projectHooks } from "../../agent/hooks/trust.ts";
import type { Person, View } from "../../agent/run/ports.ts";
import { Run } from "../../agent/run/run.ts";
import type { SessionMessage } from "../../agent/session/records.ts";
import { Session, type SessionOptions } from "../../agent/session/session.ts";
import { listSessions } from "../../agent/session/store.ts";
import { builtinEnabled, LEARNING_OBSERVER, readHooks } from "../../knowledge/hooks.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../command.ts";
import type { Launch, RunFlags } from "./launch.ts";
import { connectLearning } from "./learning.ts";
import { agentWorkspaces } from "../../app/workspace/for_agent.ts";

async function openSession(
  context: Context,
  { resume, noArchive }: RunFlags,
  options: SessionOptions,
): Promise<{ session?: Session; messages: SessionMessage[] }> {
  if (noArchive) return { messages: [] };
  if (resume === undefined) return { session: await Session.create(context, options), messages: [] };
  const id = resume || listSessions(context).sessions.find(({ source }) => source === "keryx")?.id;
  if (id) return Session.resume(context, id);
  throw new Refusal("session_not_found", "This project has no session to resume", "Leave out --resume.");
}

/** Without `person`, the run is unattended. It is still to be started. */
export async function openRun(launch: Launch, view: View, person?: Person): Promise<Run> {
  const { context, flags, meter, allowances } = launch;
  const project = projectHooks(context);
  const userHooks = readHooks(context, "user");
  if (project.commands.length && !project.trusted) {
    view.notice("This project's hooks do not run: they are not trusted. See `keryx hooks trust`.");
  }
  // Switching the observer off starts no program, so it needs no trust.
  const observing = builtinEnabled(LEARNING_OBSERVER, [...userHooks, ...project.hooks]);
  const { provider, model } = meter.settings;
  const runMode = person ? "interactive" : "unattended";
  const { session, messages } = await openSession(context, flags, { provider, model, runMode });
  try {
    return new Run({
      host: context,
      view,
      person,
      meter,
      allowances,
      session,
      resumed: messages,
      maxTurns: flags.maxTurns,
      hooks: [...userHooks, ...project.trusted ? project.commands : []],
      learning: connectLearning(context, observing),
      workspaces: context.roots.initialised ? agentWorkspaces(context) : undefined,
    });
  } catch (error) {
    session?.close();
    throw error;
  }
}
