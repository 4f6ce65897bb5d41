import { CLIENTS, OTHER_MARKERS } from "../clients/registry.ts";
import type { Env, Machine } from "../store/host.ts";
import { Refusal } from "../refusal.ts";

/** Set by keryx's own shell for every command that its model runs. */
export const KERYX_AGENT_MARKER = "KERYX_AGENT";

/** Variables that agent clients set for their tools. Several set `AI_AGENT`. */
export const AGENT_MARKERS: readonly string[] = [
  ...CLIENTS.flatMap(({ markers = [] }) => markers),
  ...OTHER_MARKERS,
  "AI_AGENT",
  KERYX_AGENT_MARKER,
];

export function agentMarker(env: Env): string | undefined {
  return AGENT_MARKERS.find((name) => env[name] !== undefined);
}

/** Whether `requireConsent` would pass, for a command that can also do without asking. */
export function isPerson({ env, terminal }: Pick<Machine, "env" | "terminal">): boolean {
  return terminal && !agentMarker(env);
}

/**
 * For commands that write text a person has already accepted. The grant must list `AGENT_MARKERS`.
 * A program that sets out to pass can unset the markers; this stops an agent that merely tries the command.
 */
export function refuseAgentShell(
  { env }: Pick<Machine, "env">,
  command: string,
  reason = "agent-shell",
): void {
  const marker = agentMarker(env);
  if (!marker) return;
  throw new Refusal(
    reason,
    `\`keryx ${command}\` is a person's decision, and ${marker} marks this as an agent's shell`,
    "Run it yourself, in a terminal outside the agent.",
  );
}

/**
 * Guards every decision. A terminal alone proves nothing, since `script` gives any agent one.
 * Both failures carry one name, by default the command's last words and `-requires-terminal`.
 */
export function requireConsent(
  machine: Pick<Machine, "env" | "terminal">,
  command: string,
  reason = `${command.replace(/^\S+ /, "").replaceAll(" ", "-")}-requires-terminal`,
): void {
  refuseAgentShell(machine, command, reason);
  if (machine.terminal) return;
  throw new Refusal(
    reason,
    `\`keryx ${command}\` is a person's decision, and needs a terminal on standard input and output`,
    "Run it yourself in a terminal, without a pipe. No flag turns this off.",
  );
}
