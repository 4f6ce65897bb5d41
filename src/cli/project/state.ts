// Where a project stands, and what to do next.
import { checkIntegrations } from "../../integrations/checks.ts";
import { UPDATE } from "../../integrations/checks/finding.ts";
import { installedSurfaces } from "../../integrations/installed.ts";
import { listAgents } from "../../knowledge/agents.ts";
import { markdownFiles } from "../../knowledge/documents.ts";
import { memoryDir } from "../../store/layout.ts";
import { waitingEntries } from "../../knowledge/memory/review.ts";
import { listSkills } from "../../knowledge/skills.ts";
import { auditAcceptedRecords } from "../../learn/decisions/audit.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import { captureStatus } from "../../learn/status.ts";
import { scopesOf } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { sourcesOf } from "../integrations/sources.ts";
import { workspaces } from "../../app/workspace/services.ts";

interface Step {
  why: string;
  command: string;
}

export interface State {
  /** The installed surfaces of each client. */
  clients: Record<string, string[]>;
  events: { stored: number; notExtracted: number; lastAt: string | null };
  lessons: { accepted: number; waiting: number };
  knowledge: { skills: number; rules: number; agents: number };
  memory: { entries: number; waiting: number };
  workspaces: { active: number; waiting: number };
  /** The faults that `update` mends. */
  stale: number;
  problems: number;
}

export async function stateOf(context: Context): Promise<State> {
  const { system, roots } = context;
  let unreadable = 0;
  // One damaged file must not hide the rest of the page; `doctor` names it.
  const or = async <T>(fallback: T, read: () => T | Promise<T>): Promise<T> => {
    try {
      return await read();
    } catch {
      unreadable++;
      return fallback;
    }
  };
  const many = (read: () => unknown[] | Promise<unknown[]>) => or(0, async () => (await read()).length);
  const surfaces = await or([], () => installedSurfaces(context));
  const { events, notExtracted, lastEventAt, candidates, problems } = captureStatus(context, {
    readOnly: true,
  });
  const listed = await or({ workspaces: [], skipped: [] }, () => workspaces(context).list());
  const audit = await or({ accepted: 0, findings: [] }, () => auditAcceptedRecords(context));
  const clients: Record<string, string[]> = {};
  for (const { runtime, surface, state } of surfaces) {
    if (state === "installed") clients[runtime] = [...new Set([...clients[runtime] ?? [], surface])];
  }
  const faults = checkIntegrations(context, sourcesOf(context)).filter(({ severity }) =>
    severity === "error"
  );
  const stale = faults.filter(({ remedy }) => remedy === UPDATE).length;
  const state = {
    clients,
    events: { stored: events, notExtracted, lastAt: lastEventAt },
    lessons: { accepted: await many(() => acceptedLessons(context)), waiting: candidates.waiting },
    knowledge: {
      skills: await many(() => listSkills(system, roots.meta).items),
      rules: await many(() => markdownFiles(system, `${roots.meta}/rules`)),
      agents: await many(() => listAgents(system, roots.meta).items),
    },
    memory: {
      entries: await many(() => markdownFiles(system, memoryDir(roots, "project"))),
      waiting: await many(() => scopesOf(roots).flatMap((scope) => waitingEntries(context, scope))),
    },
    workspaces: {
      active: listed.workspaces.length,
      waiting: await many(async () => (await workspaces(context).proposals()).proposals),
    },
  };
  const found = [faults, problems, listed.skipped, audit.findings].flat().length;
  return { ...state, stale, problems: unreadable + found - stale };
}

/** The one thing most worth doing now. `past` is a client that has sessions to import. */
export function nextStep(state: State, client: string, past: string | undefined): Step {
  const { clients, events, lessons, memory, workspaces, stale, problems } = state;
  const lacks = (surface: string) => !Object.values(clients).flat().includes(surface);
  const install = (surfaces: string) =>
    `keryx integrations install --runtime ${client} --surface ${surfaces}`;
  const steps: [unknown, string, string][] = [
    [problems, "Something needs mending. See what", "keryx doctor"],
    [stale, "What your clients read is out of date. Renew it", "keryx update"],
    [
      lessons.accepted && lacks("lessons"),
      "No client gets your lessons yet. Deliver them",
      install("lessons"),
    ],
    [lessons.waiting, "Decide on the lessons that wait", "keryx learn review"],
    [memory.waiting, "Decide on the memory entries that wait", "keryx memory review"],
    [workspaces.waiting, "See the proposals that wait", "keryx workspace catch-up"],
    [lacks("observe"), "Learn from the sessions to come", install("observe,lessons")],
    [!events.stored && past, "Learn from your past sessions", `keryx learn import --from ${past}`],
    [
      !events.stored,
      "Start a new session in your client, then see that it was observed",
      "keryx learn status",
    ],
    [events.notExtracted, "Look for lessons in the new events", "keryx learn review"],
  ];
  const [, why, command] = steps.find(([applies]) => applies) ??
    [true, "Nothing waits. Work as usual, or see whether your lessons help", "keryx learn impact"];
  return { why, command };
}
