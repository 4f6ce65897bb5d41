// What `init` can do for a person beyond making the folder. Each offer is an ordinary command.
import { join } from "pathe";
import type { Client } from "../clients/client.ts";
import { ADOPT_FOLDERS } from "../clients/files.ts";
import { historySigns } from "../clients/history.ts";
import { CLIENTS } from "../clients/registry.ts";
import { detectClients, installedSurfaces } from "../integrations/installed.ts";
import { promptsEnabled } from "../learn/prompts/choice.ts";
import type { Host } from "../store/host.ts";

export interface Offer {
  question: string;
  words: string[];
  /** Enter declines it. */
  optIn?: boolean;
}

const PROMPTS_OFFER: Offer = {
  question:
    "Learn from your own prompts too? keryx keeps one sentence, on this machine, of each instruction " +
    "that you repeat or state as a rule, and erases it if you reject it.",
  words: ["learn", "import", "--prompts"],
  optIn: true,
};

/** The clients that may have past sessions of this project. */
export function pastClients({ roots, env, found = [] }: Host): Client[] {
  return CLIENTS.filter(({ history }) =>
    historySigns(history, roots, env).some((dir) => found.includes(dir))
  );
}

export function findOffers(host: Host): Offer[] {
  const { roots, found = [] } = host;
  const clients = detectClients(host);
  const installed = installedSurfaces(host).filter(({ state }) => state === "installed");
  const hooks = clients.flatMap(({ id, name, places }): Offer[] => {
    const surfaces = (["observe", "lessons"] as const).filter((surface) =>
      places.observe && !installed.some((entry) => entry.runtime === id && entry.surface === surface)
    );
    const words = ["integrations", "install", "--runtime", id, "--surface", surfaces.join(",")];
    const hooks = places.observe?.unconfirmed ? "experimental hooks" : "hooks";
    return surfaces.length
      ? [{ question: `Add ${hooks} to ${name}, to observe sessions and deliver lessons?`, words }]
      : [];
  });
  const guards = clients.flatMap(({ id, name, places }): Offer[] =>
    places.guard && !installed.some(({ runtime, surface }) => runtime === id && surface === "guard")
      ? [{
        question: `Let the lessons that you accept stop a known mistake in ${name}, before the call runs?`,
        words: ["integrations", "install", "--runtime", id, "--surface", "guard"],
        optIn: true,
      }]
      : []
  );
  const folders = ADOPT_FOLDERS.filter((folder) => found.includes(join(roots.project, folder)));
  // In a project that has keryx already, those folders may hold nothing but its own copies.
  const adoption = folders.length && !roots.initialised
    ? [{ question: `Copy ${folders.join(", ")} into keryx, after an audit?`, words: ["adopt"] }]
    : [];
  const history = pastClients(host).map(({ id, name }) => ({
    question: `Learn from this project's past ${name} sessions?`,
    words: ["learn", "import", "--from", id],
  }));
  const prompts = history.length > 0 && !promptsEnabled(host) ? [PROMPTS_OFFER] : [];
  return [...hooks, ...guards, ...adoption, ...history, ...prompts];
}
