// Runs each client's check for instruction files that it does not read.
import type { Client, ProjectView } from "../../clients/client.ts";
import { findImports } from "../../clients/reading.ts";
import { removeRegion } from "../../text/regions.ts";
import { COPY_NOTE, neighbourText, otherTeamFiles, RULES, teamCopy } from "../surfaces/team_text.ts";
import type { InstallPlan } from "../plan.ts";
import { findSetting, settingsFiles } from "./dead_hooks.ts";
import type { Finding } from "./finding.ts";

export function checkHiddenFiles(plan: InstallPlan, client: Client): Finding[] {
  const text = (file: string) => neighbourText(plan, file) ?? "";
  const ownText = (file: string) => removeRegion(text(file), RULES, file).trim();
  const place = client.places["rules-export"];
  const project: ProjectView = {
    text: (file) => neighbourText(plan, file),
    ownText,
    hasBlock: (file) => text(file).includes(RULES.open),
    importsTeamText: (file) => findImports(file, text(file), client.reads).includes("AGENTS.md"),
    copiesTeamText: (file) => text(file).includes(COPY_NOTE) || ownText(file).includes(teamCopy(plan)),
    otherTeamFiles: () => place?.kind === "block" ? otherTeamFiles(plan, place) : [],
    setting: (keys, only) => findSetting(plan, only ? [only] : settingsFiles(client), keys)?.value,
  };
  return (client.findHiddenFiles?.(project) ?? []).map((found) => (
    { check: "hidden-instructions", severity: "warning", runtime: client.id, ...found }
  ));
}
