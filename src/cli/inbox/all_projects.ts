// `keryx inbox --all-projects`. It runs in the launcher, which starts the inbox once for each project, so that
// no worker holds a grant on two of them.
import { toRefusals } from "../../refusal.ts";
import { listKnownProjects } from "../../store/projects.ts";
import { displayPath } from "../../store/roots.ts";
import { dim, escapeForeign, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Launcher } from "../command.ts";
import type { InboxInput, VisitResult } from "./inbox.ts";

export async function visitAllProjects(input: InboxInput, { roots, out, run }: Launcher): Promise<number> {
  const known = input.scope === "user" ? [] : listKnownProjects(roots);
  // The present project comes first, in this very checkout, whether or not the user's store knows it yet.
  const here = roots.initialised && input.scope !== "user" ? [roots.project] : [];
  const others = known.filter(({ folder }) =>
    !here.length || (folder !== roots.mainProject && folder !== roots.project)
  );
  const folders = [...here, ...others.filter(({ exists }) => exists).map(({ folder }) => folder)];
  const gone = others.filter(({ exists }) => !exists).map(({ folder }) => folder);
  const display = (folder: string) =>
    escapeForeign(displayPath({ ...roots, project: "/" }, folder)).replaceAll("\n", "\\n");
  if (!input.json) {
    for (const folder of gone) out.note(`${yellow("Skipped, since it is gone:")} ${display(folder)}`);
  }

  const report: { projects: object[]; user?: object } = { projects: [] };
  let [hasWork, failed] = [false, 0];
  // Undefined stands for the user's own items, which are shown once and not in every project.
  const places = [...folders, ...input.scope === "project" ? [] : [undefined]];
  for (const [at, folder] of places.entries()) {
    const visit = {
      heading: folder ? display(folder) : "For all your projects",
      isLast: at === places.length - 1,
    };
    const scope = folder ? "project" : "user";
    let result: VisitResult | undefined;
    let refusals;
    try {
      const ending = await run({ ...input, allProjects: false, scope, visit }, folder);
      result = ending.result as VisitResult | undefined;
    } catch (error) {
      refusals = toRefusals(error);
      if (!input.json) out.failure(error, false);
    }
    if (!result) failed++;
    if (!result && !input.json) out.note(`${yellow("Skipped:")} ${visit.heading}`);
    if (result?.quit) return failed > 0 ? 1 : 0;
    hasWork ||= result?.hasWork ?? false;
    if (folder) report.projects.push({ path: folder, ...result?.listing ?? { refusals } });
    else report.user = result?.listing ?? { refusals };
  }
  if (input.json) out.json({ ok: failed === 0, ...report, gone });
  else if (!hasWork && failed === 0) out.line(`Nothing waits in ${count(folders.length, "project")}.`);
  else out.line(dim(`\nLooked in ${count(folders.length, "project")}.`));
  return failed > 0 ? 1 : 0;
}
