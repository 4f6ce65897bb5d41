// Hooks and servers that are installed, but that the client will not run.
import { join } from "pathe";
import type { Client } from "../../clients/client.ts";
import { clientPath } from "../../clients/files.ts";
import { attempt } from "../../store/peek.ts";
import { valueAt } from "../../text/strings.ts";
import { parseToml } from "../files/toml.ts";
import { HANDLERS } from "../handlers.ts";
import type { InstallPlan, Target } from "../plan.ts";
import { type Finding, installCommand, surfaceErrors } from "./finding.ts";

/** A value in one of the client's settings files. Undefined if the file cannot be read. */
function readSetting(plan: InstallPlan, file: string, keys: readonly string[]): unknown {
  const path = clientPath(plan.host.roots, file);
  return attempt(() => {
    if (!file.endsWith(".toml")) return plan.settings(path).get(keys);
    return valueAt(parseToml(plan.files.text(path), file), keys);
  });
}

/** The value in the first of these files that has one. */
export function findSetting(plan: InstallPlan, files: string[], keys: readonly string[]) {
  const settings = files.map((file) => ({ file, value: readSetting(plan, file, keys) }));
  return settings.find(({ value }) => value !== undefined);
}

/** The client's settings, the one that wins first. */
export function settingsFiles({ places: { observe, mcp }, userSettings }: Client): string[] {
  const project = mcp?.kind === "mcp-toml" ? [mcp.path] : [observe?.localPath, observe?.path];
  return [...project, userSettings].filter((file): file is string => file !== undefined);
}

function checkSwitchedOff(plan: InstallPlan, target: Target): Finding[] {
  const { client, place, scope } = target;
  if (!client.hooksOff) return [];
  const { keys, value } = client.hooksOff;
  // The ledger knows where a variable such as `CLAUDE_CONFIG_DIR` has put the file with the user's hooks.
  const userFile = place.userPath === client.userSettings ? plan.name(target.path) : client.userSettings!;
  const files = scope === "user" ? [userFile] : settingsFiles(client);
  const found = findSetting(plan, files, keys);
  if (found?.value !== value) return [];
  const message = `${client.name} runs no hooks: ${found.file} sets ${keys.join(".")} to ${value}`;
  return [surfaceErrors(target, found.file)("hooks-disabled", message, "Remove that setting.")];
}

/** The file that the client takes the hooks from. */
function effectivePath({ host }: InstallPlan, { place, path }: Target): string {
  return place.kind === "hooks" && place.fromMainCheckout ? join(host.roots.mainProject, place.path) : path;
}

/** A client notes each trusted hook under its file's path. Whether the hook has changed since, only it can tell. */
function awaitsTrust(plan: InstallPlan, target: Target, keys: readonly string[]): boolean {
  const { userSettings = "" } = target.client;
  const names = (keys: readonly string[]) => Object.keys(readSetting(plan, userSettings, keys) ?? {});
  const paths = [effectivePath(plan, target)];
  // The ledger has the end of a link, as into a repository of dotfiles, and the client may have the link.
  if (target.scope === "user") paths.push(clientPath(plan.host.roots, target.place.userPath!));
  // With no settings where they usually are, the client keeps them elsewhere or has not run here.
  return names([]).length > 0 && !names(keys).some((key) => paths.some((path) => key.startsWith(`${path}:`)));
}

export function checkRuns(plan: InstallPlan, target: Target, path: string): Finding[] {
  const { client, place, scope } = target;
  if (place.kind !== "hooks" && place.kind !== "plugin" && target.surface !== "mcp") return [];
  const toError = surfaceErrors(target, path);
  const findings: Finding[] = [];
  const hasOwn = place.localPath && plan.findRecord({ ...target, scope: "local" });
  if (scope === "shared" && !hasOwn && !plan.host.found?.includes("keryx")) {
    const message = `${path} calls keryx by name, and it is not on PATH`;
    findings.push(toError("not-on-path", message, "Put keryx in a folder on your PATH."));
  }
  if (place.kind !== "hooks") return findings;
  findings.push(...checkSwitchedOff(plan, target));
  const read = effectivePath(plan, target);
  if (read !== target.path && !HANDLERS[place.kind].find(plan, { ...target, path: read })) {
    const message =
      `In a worktree ${client.name} runs the main checkout's hooks, which lack ${target.surface}`;
    const remedy = `Run ${installCommand(target)} in ${plan.host.roots.mainProject}.`;
    findings.push(toError("hooks-not-in-main-checkout", message, remedy));
  } else if (place.trust && awaitsTrust(plan, target, place.trust.keys)) {
    const message = `${client.name} has not been told to trust the hooks in ${path}`;
    findings.push({ ...toError("hooks-untrusted", message, place.trust.remedy), severity: "warning" });
  }
  return findings;
}
