// Hooks and servers that are installed, but that the client will not run.
import { join } from "pathe";
import type { Client } from "../../clients/client.ts";
import { clientPath } from "../../clients/files.ts";
import { isObject } from "../../text/strings.ts";
import { parseToml } from "../files/toml.ts";
import { placeHandler } from "../handlers.ts";
import type { InstallPlan, Target } from "../plan.ts";
import { type Finding, installCommand } from "./finding.ts";

/** A value in one of the client's settings files. Undefined if the file cannot be read. */
export function readSetting(plan: InstallPlan, file: string, keys: readonly string[]): unknown {
  const path = clientPath(plan.host.roots, file);
  try {
    if (!file.endsWith(".toml")) return plan.settings(path).get(keys);
    return keys.reduce<unknown>(
      (at, key) => isObject(at) ? at[key] : undefined,
      parseToml(plan.files.text(path), file),
    );
  } catch {
    return undefined;
  }
}

/** The client's settings, the one that wins first. */
export function settingsFiles({ places: { observe, mcp }, userSettings }: Client): string[] {
  const project = mcp?.kind === "mcp-toml" ? [mcp.path] : [observe?.localPath, observe?.path];
  return [...project, userSettings].filter((file): file is string => file !== undefined);
}

function switchedOff(
  plan: InstallPlan,
  { client, scope }: Target,
): Pick<Finding, "path" | "message" | "remedy"> | undefined {
  if (!client.hooksOff) return undefined;
  const { keys, value } = client.hooksOff;
  const files = settingsFiles(client).filter((file) => scope !== "user" || file === client.userSettings);
  const path = files.find((file) => readSetting(plan, file, keys) !== undefined);
  if (!path || readSetting(plan, path, keys) !== value) return undefined;
  return {
    path,
    message: `${client.name} runs no hooks: ${path} sets ${keys.join(".")} to ${value}`,
    remedy: "Remove that setting.",
  };
}

/** The file that the client takes the hooks from. */
function effectivePath({ host }: InstallPlan, { place, path }: Target): string {
  return place.kind === "hooks" && place.fromMainCheckout ? join(host.roots.mainProject, place.path) : path;
}

/** A client notes each trusted hook under its file's path. Whether the hook has changed since, only it can tell. */
function awaitsTrust(plan: InstallPlan, target: Target, keys: readonly string[]): boolean {
  const { userSettings = "" } = target.client;
  const names = (keys: readonly string[]) => Object.keys(readSetting(plan, userSettings, keys) ?? {});
  // With no settings where they usually are, the client keeps them elsewhere or has not run here.
  return names([]).length > 0 &&
    !names(keys).some((key) => key.startsWith(`${effectivePath(plan, target)}:`));
}

export function checkRuns(plan: InstallPlan, target: Target, path: string): Finding[] {
  const { client, place, scope } = target;
  if (place.kind !== "hooks" && place.kind !== "plugin" && target.surface !== "mcp") return [];
  const base = { severity: "error", runtime: client.id, path } as const;
  const findings: Finding[] = [];
  const hasOwn = place.localPath && plan.findRecord({ ...target, scope: "local" });
  if (scope === "shared" && !hasOwn && !plan.host.found?.includes("keryx")) {
    const message = `${path} calls keryx by name, and it is not on PATH`;
    findings.push({ ...base, check: "not-on-path", message, remedy: "Put keryx in a folder on your PATH." });
  }
  if (place.kind !== "hooks") return findings;
  const off = switchedOff(plan, target);
  if (off) findings.push({ ...base, check: "hooks-disabled", ...off });
  const read = effectivePath(plan, target);
  if (read !== target.path && !placeHandler(place).find(plan, { ...target, path: read })) {
    const message =
      `In a worktree ${client.name} runs the main checkout's hooks, which lack ${target.surface}`;
    const remedy = `Run ${installCommand(target)} in ${plan.host.roots.mainProject}.`;
    findings.push({ ...base, check: "hooks-not-in-main-checkout", message, remedy });
  } else if (place.trust && awaitsTrust(plan, target, place.trust.keys)) {
    const message = `${client.name} has not been told to trust the hooks in ${path}`;
    findings.push({
      ...base,
      check: "hooks-untrusted",
      severity: "warning",
      message,
      remedy: place.trust.remedy,
    });
  }
  return findings;
}
