import { type ProjectState, projectStatus } from "../../app/status.ts";
import { count } from "../../text/strings.ts";
import { VERSION } from "../../version.ts";
import type { Context } from "../command.ts";
import { bold, columns, cyan, dim } from "../../terminal/output.ts";

function statusRows({ clients, events, lessons, knowledge, memory, workspaces }: ProjectState): string[][] {
  const waiting = (n: number, what = "waiting") => n ? `, ${cyan(`${n} ${what}`)}` : "";
  const connected = Object.entries(clients).map(([id, surfaces]) => `${id}: ${surfaces.join(", ")}`);
  const [first = "none connected", ...others] = connected;
  const { skills, rules, agents } = knowledge;
  return [
    ["Clients", first],
    ...others.map((line) => ["", line]),
    ["Events", `${events.stored} stored${waiting(events.notExtracted, "not yet extracted")}`],
    [
      "Lessons",
      `${lessons.accepted} accepted${waiting(lessons.omitted, "of them not delivered")}${
        waiting(lessons.stale, "to check")
      }${waiting(lessons.waiting)}`,
    ],
    ["Knowledge", [count(skills, "skill"), count(rules, "rule"), count(agents, "agent")].join(", ")],
    ["Memory", count(memory.entries, "entry", "entries") + waiting(memory.waiting)],
    ["Workspaces", `${workspaces.active} active${waiting(workspaces.waiting, "to review")}`],
  ].map(([name, value]) => [dim(name!), value!]);
}

export async function status({ json }: { json: boolean }, context: Context): Promise<void> {
  const { out, roots, project } = context;
  const { state, next } = await projectStatus(context);
  const name = state && project.displayName;
  if (json) {
    return out.json({ ok: true, version: VERSION, initialised: roots.initialised, name, ...state, next });
  }
  out.line(`${bold(`keryx ${VERSION}`)} ${state ? `in ${name}` : "is not set up here."}\n`);
  if (state) out.line(`${columns(statusRows(state))}\n`);
  out.line(`${next.why}:\n  ${bold(next.command)}\n\n${dim("`keryx --help` lists every command.")}`);
}
