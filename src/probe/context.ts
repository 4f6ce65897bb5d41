import { join } from "pathe";
import { errorMessage } from "../refusal.ts";
import { redactSecrets } from "../security/scan.ts";
import type { Host } from "../store/host.ts";
import type { System } from "../store/system.ts";
import type { Settings } from "./settings.ts";
import { WorkTrust } from "./trust.ts";
import { splitCredentials } from "./url_credentials.ts";

/** What every part of the investigator shares: its settings, its folder, the clock and the log. */
export interface ProbeContext {
  settings: Settings;
  host: Host;
  system: System;
  trust: WorkTrust;
  /** A path in the work folder. */
  path(...steps: string[]): string;
  /** Unix seconds, to the millisecond. */
  now(): number;
  log(message: string): void;
  /** For work that the service can go on without. If it throws, logs `failure` and the cause, and gives undefined. */
  tryOrLog<T>(work: () => T, failure?: string): T | undefined;
  /** Removes what looks like a secret, and the values of the secrets that the service holds. */
  redact(text: string): string;
  /** Removes only those values. */
  hideSecrets(text: string): string;
  /** Adds to those values. */
  addSecrets(values: readonly string[]): void;
}

export function createProbeContext(
  host: Host,
  settings: Settings,
  log: (message: string) => void,
): ProbeContext {
  const secrets = Object.entries(host.env).flatMap(([name, value = ""]) =>
    /(TOKEN|SECRET|PASSWORD|KEY|WEBHOOK_URL)$/.test(name) && value.trim().length >= 12 ? [value.trim()] : []
  );
  // The last step of a webhook's address is all that it takes to post there.
  secrets.push(...settings.slackWebhookUrl.match(/[\w-]{12,}(?=\/?$)/) ?? []);
  function addSecrets(values: readonly string[]): void {
    // A shorter one would be found in ordinary words.
    secrets.push(...values.filter((value) => value.length >= 8 && !secrets.includes(value)));
    secrets.sort((a, b) => b.length - a.length);
  }
  addSecrets(settings.sources.flatMap(({ url, token }) => [token, ...splitCredentials(url).secrets]));
  const hideSecrets = (text: string) =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted:secret]"), text);
  return {
    settings,
    host,
    system: host.system,
    trust: new WorkTrust(host, settings.isWorkdirNamed),
    path: (...steps) => join(settings.workdir, ...steps),
    now: () => host.now().getTime() / 1000,
    log,
    tryOrLog(work, failure) {
      try {
        return work();
      } catch (error) {
        log(failure ? `${failure}: ${errorMessage(error)}` : errorMessage(error));
      }
    },
    redact: (text) => redactSecrets(hideSecrets(text)),
    hideSecrets,
    addSecrets,
  };
}

/** `2026-08-14 03:12 UTC`. */
export function utcMinute(seconds: number): string {
  return `${new Date(seconds * 1000).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
