// Where a project stands, and what to do next.
import { DEFAULT_CLIENT } from "../clients/registry.ts";
import { checkIntegrations } from "../integrations/checks.ts";
import { UPDATE } from "../integrations/checks/finding.ts";
import { detectClients, installedSurfaces } from "../integrations/installed.ts";
import { listAgents } from "../knowledge/agents.ts";
import { markdownFiles } from "../knowledge/documents.ts";
import { waitingEntries } from "../knowledge/memory/review.ts";
import { listSkills } from "../knowledge/skills.ts";
import { auditAcceptedRecords } from "../learn/decisions/audit.ts";
import { acceptedLessons } from "../learn/delivery/accepted.ts";
import { planDelivery } from "../learn/delivery/plan.ts";
import { findStaleLessons } from "../learn/references/stale.ts";
import { captureStatus } from "../learn/status.ts";
import type { Host } from "../store/host.ts";
import { memoryDir } from "../store/layout.ts";
import { selectScopes } from "../store/roots.ts";
import { count } from "../text/strings.ts";
import { findProposals } from "../workspace/proposals/list.ts";
import { listWorkspaces } from "../workspace/registry.ts";
import { integrationSources } from "./integration_sources.ts";
import { pastClients } from "./offers.ts";
import { findDataLinks } from "./trust/links.ts";
import { findUntrusted } from "./trust/untrusted.ts";

interface Step {
  why: string;
  command: string;
}

async function readState(host: Host) {
  const { system, roots } = host;
  let unreadable = 0;
  // One damaged file must not hide the rest of the page; `doctor` names it.
  const orDefault = async <T>(fallback: T, read: () => T | Promise<T>): Promise<T> => {
    try {
      return await read();
    } catch {
      unreadable++;
      return fallback;
    }
  };
  const countItems = (read: () => unknown[] | Promise<unknown[]>) =>
    orDefault(0, async () => (await read()).length);
  const surfaces = await orDefault([], () => installedSurfaces(host));
  const { events, notExtracted, lastEventAt, candidates, problems } = captureStatus(host, {
    readOnly: true,
  });
  const listed = await orDefault({ workspaces: [], skipped: [] }, () => listWorkspaces(host));
  const audit = await orDefault({ accepted: 0, findings: [] }, () => auditAcceptedRecords(host));
  /** The installed surfaces of each client. */
  const clients: Record<string, string[]> = {};
  for (const { runtime, surface, state } of surfaces) {
    if (state === "installed") clients[runtime] = [...new Set([...clients[runtime] ?? [], surface])];
  }
  const faults = checkIntegrations(host, integrationSources(host)).filter(({ severity }) =>
    severity === "error"
  );
  /** The problems that `update` fixes. */
  const stale = faults.filter(({ remedy }) => remedy === UPDATE).length;
  const state = {
    untrusted: await countItems(async () => [...findDataLinks(host), ...await findUntrusted(host)]),
    clients,
    events: { stored: events, notExtracted, lastAt: lastEventAt },
    lessons: {
      accepted: await countItems(() => acceptedLessons(host)),
      waiting: candidates.waiting,
      stale: await countItems(() => findStaleLessons(host)),
      omitted: await countItems(() => planDelivery(host).omitted),
    },
    knowledge: {
      skills: await countItems(() => listSkills(system, roots.meta).items),
      rules: await countItems(() => markdownFiles(system, `${roots.meta}/rules`)),
      agents: await countItems(() => listAgents(system, roots.meta).items),
    },
    memory: {
      entries: await countItems(() => markdownFiles(system, memoryDir(roots, "project"))),
      waiting: await countItems(() => selectScopes(roots).flatMap((scope) => waitingEntries(host, scope))),
    },
    workspaces: {
      active: listed.workspaces.length,
      waiting: await countItems(async () => (await findProposals(host)).proposals),
    },
  };
  const found = [faults, problems, listed.skipped, audit.findings].flat().length;
  return { ...state, stale, problems: unreadable + found - stale };
}

export type ProjectState = Awaited<ReturnType<typeof readState>>;

/** The one thing most worth doing now. `past` is a client that has sessions to import. */
function nextStep(state: ProjectState, client: string, past: string | undefined): Step {
  const { clients, events, lessons, memory, workspaces, stale, problems } = state;
  const lacks = (surface: string) => !Object.values(clients).flat().includes(surface);
  const install = (surfaces: string) =>
    `keryx integrations install --runtime ${client} --surface ${surfaces}`;
  const steps: [unknown, string, string][] = [
    [
      state.untrusted,
      `keryx ignores ${count(state.untrusted, "item")} that came from elsewhere. For the list, run`,
      "keryx trust --list",
    ],
    [problems, `${count(problems, "problem")} found. For the details, run`, "keryx doctor"],
    [stale, "What your clients read is out of date. Update it", "keryx update"],
    [
      lessons.accepted && lacks("lessons"),
      "No client gets your lessons yet. Deliver them",
      install("lessons"),
    ],
    [
      lessons.waiting + lessons.stale + memory.waiting + workspaces.waiting,
      "Review what is waiting for you",
      "keryx inbox",
    ],
    [
      lessons.omitted,
      "Not all lessons fit in a session. Pin what matters and retire the rest",
      "keryx learn list --status accepted",
    ],
    [lacks("observe"), "Learn from future sessions", install("observe,lessons")],
    [!events.stored && past, "Learn from your past sessions", `keryx learn import --from ${past}`],
    [
      !events.stored,
      "Start a new session in your client, then see that it was observed",
      "keryx learn status",
    ],
    [events.notExtracted, "Look for lessons in the new events", "keryx inbox"],
  ];
  const [, why, command] = steps.find(([applies]) => applies) ??
    [true, "Nothing needs review. Work as usual, or see whether your lessons help", "keryx learn impact"];
  return { why, command };
}

/** `state` is undefined outside a project. */
export async function projectStatus(host: Host): Promise<{ state?: ProjectState; next: Step }> {
  if (!host.roots.initialised) return { next: { why: "Set it up in your project", command: "keryx init" } };
  const state = await readState(host);
  const client = detectClients(host).find(({ places }) => places.observe) ?? DEFAULT_CLIENT;
  return { state, next: nextStep(state, client.id, pastClients(host)[0]?.id) };
}
