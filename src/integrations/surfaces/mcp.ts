import { stringify } from "smol-toml";
import type { InstallScope, McpPlace } from "../../clients/client.ts";
import { hashMarkers, readRegion, removeRegion, setRegion } from "../../text/regions.ts";
import { Refusal } from "../../refusal.ts";
import { invalidSettings } from "../../store/settings.ts";
import { asObject } from "../../text/strings.ts";
import { parseToml } from "../files/toml.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";
import { type ClientSurface, selectClientSurfaces } from "../selection.ts";

const NAME = "keryx";
const MARKERS = hashMarkers("mcp");

type Mcp = Target<McpPlace>;

const serverArgs = (clientId: string) => ["serve-mcp", "--harness", clientId];

function serverEntry(plan: InstallPlan, target: Mcp): Record<string, string | string[]> {
  const { client, place, scope } = target;
  const [command = "keryx", ...before] = scope === "shared" ? [] : plan.host.self;
  const project = place.startsElsewhere && scope === "local" ? ["--project", plan.host.roots.project] : [];
  const args = [...before, ...serverArgs(client.id), ...project];
  if (place.commandAsList) return { type: "local", command: [command, ...args] };
  return { ...place.typed && { type: "stdio" }, command, args };
}

/** Undefined unless the entry is one that keryx writes for this client. */
function serverScope(server: unknown, clientId: string | undefined): InstallScope | undefined {
  const entry = asObject(server);
  const [command, ...words] = [entry.command, entry.args ?? []].flat();
  if (typeof command !== "string" || !clientId) return undefined;
  const args = words.at(-2) === "--project" ? words.slice(0, -2) : words;
  if (args.slice(-3).join(" ") !== serverArgs(clientId).join(" ")) return undefined;
  return command === "keryx" ? "shared" : /[\\/]/.test(command) ? "local" : undefined;
}

/** The other client that reads this client's file. */
function findGuest({ client }: Mcp): ClientSurface | undefined {
  return selectClientSurfaces({ surfaces: ["mcp"] })
    .find(({ place }) => place.kind === "mcp-json" && place.ownedBy === client.id);
}

function nameTaken(name: string): Refusal {
  return new Refusal(
    "mcp-name-taken",
    `${name} already has a server named ${NAME} that keryx did not write`,
    "Rename or remove that entry, then try again. keryx has not changed the file.",
    name,
  );
}

export const mcpJson: Handler<McpPlace> = {
  find(plan, target) {
    const server = plan.settings(target.path).get([target.place.key, NAME]);
    return serverScope(server, target.client.id) ??
      (plan.findRecord(target) && serverScope(server, target.place.ownedBy));
  },

  apply(plan, target) {
    const keys = [target.place.key, NAME];
    const server = serverEntry(plan, target);
    plan.editSettings(target.path, (settings) => {
      const present = settings.get(keys);
      if (present === undefined) return settings.set(keys, server);
      if (serverScope(present, target.place.ownedBy)) return;
      if (![target, findGuest(target)].some((it) => serverScope(present, it?.client.id))) {
        throw nameTaken(plan.name(target.path));
      }
      // What a person added to the entry, such as `env`, stays.
      for (const [key, value] of Object.entries(server)) settings.set([...keys, key], value);
    });
  },

  remove(plan, target) {
    const keys = [target.place.key, NAME];
    const scope = serverScope(plan.settings(target.path).get(keys), target.client.id);
    if (!scope) return;
    const guest = findGuest(target);
    const other = guest && plan.target(guest, scope);
    // The entry stays for the other client, under that one's name.
    const heir = other?.path === target.path && plan.findRecord(other) && other.client;
    plan.editSettings(target.path, (settings) => {
      if (heir) settings.set([...keys, "args"], serverEntry(plan, { ...target, client: heir, scope }).args);
      else settings.remove(keys);
    });
  },
};

function tomlServer(text: string, name: string, { place }: Mcp): unknown {
  return asObject(parseToml(text, name)[place.key])[NAME];
}

export const mcpToml: Handler<McpPlace> = {
  find(plan, target) {
    const name = plan.name(target.path);
    const region = readRegion(plan.files.text(target.path), MARKERS, name);
    return region === undefined
      ? undefined
      : serverScope(tomlServer(region, name, target), target.client.id) ?? target.scope;
  },

  apply(plan, target) {
    const name = plan.name(target.path);
    const { key } = target.place;
    plan.edit(target.path, (text) => {
      const taken = tomlServer(text, name, target) !== undefined;
      const region = readRegion(text, MARKERS, name);
      if (taken && region === undefined) throw nameTaken(name);
      const present = parseToml(region ?? "", name);
      const servers = asObject(present[key]);
      const server = { ...asObject(servers[NAME]), ...serverEntry(plan, target) };
      if (JSON.stringify(server) === JSON.stringify(servers[NAME])) return text;
      const block = stringify({ ...present, [key]: { ...servers, [NAME]: server } });
      const next = setRegion(text, MARKERS, block, name);
      try {
        parseToml(next, name);
      } catch {
        throw invalidSettings(name, `${key} is written inline, so no table can be added to it`);
      }
      return next;
    });
  },

  remove(plan, target) {
    const name = plan.name(target.path);
    const { key } = target.place;
    plan.edit(target.path, (text) => {
      if (readRegion(text, MARKERS, name) === undefined) return text;
      const next = removeRegion(text, MARKERS, name);
      // In TOML a key after the block still belongs to the block's table, and a tool may add a table inside it.
      const [before, after] = [text, next].map((version) => {
        const { [key]: servers, ...rest } = parseToml(version, name);
        return stringify({ ...rest, [key]: { ...asObject(servers), [NAME]: undefined } });
      });
      if (before === after && tomlServer(next, name, target) === undefined) return next;
      throw invalidSettings(name, `settings of your own are mixed with the block "${MARKERS.open}"`);
    });
  },
};
