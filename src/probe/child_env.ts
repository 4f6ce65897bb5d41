// What child processes get of the environment: named variables only, and never the service's own.
import type { Env } from "../store/host.ts";
import type { Settings } from "./settings.ts";

/** What ordinary programs need in order to run and to reach the network. */
export const BASE_ENV: readonly string[] = [
  ...["PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "TMPDIR", "XDG_RUNTIME_DIR", "KUBECONFIG"],
  ...["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"],
  ...["SSL_CERT_FILE", "SSL_CERT_DIR", "KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"],
];

/** How Claude Code finds its model. */
export const CLAUDE_ENV: readonly string[] = [
  ...["ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_TMPDIR"],
  "NODE_EXTRA_CA_CERTS",
];

/** The variables with these names. `NAME_*` takes a family. */
export function pickEnv(env: Env, names: readonly string[]): Record<string, string> {
  const listed = (name: string) =>
    names.some((entry) => entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : name === entry);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value !== undefined && listed(name) && !name.startsWith("HOOKPROBE_") ? [[name, value]] : []
    ),
  );
}

export function agentEnv(settings: Settings, env: Env): Record<string, string> {
  return pickEnv(env, [...BASE_ENV, ...settings.agentEnv]);
}
