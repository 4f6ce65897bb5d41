import { stringify } from "smol-toml";
import type { InstallScope, McpPlace } from "../../clients/client.ts";
import { hashMarkers, readRegion, removeRegion, setRegion } from "../../text/regions.ts";
import { Refusal } from "../../refusal.ts";
import { isObject } from "../../text/strings.ts";
import { invalidSettings } from "../../store/settings.ts";
import { parseToml } from "../files/toml.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";

const NAME = "keryx";
const MARKERS = hashMarkers("mcp");

type Mcp = Target<McpPlace>;

const serverArgs = ({ client }: Mcp) => ["serve-mcp", "--harness", client.id];

function serverEntry(plan: InstallPlan, target: Mcp): { type?: string; command: string; args: string[] } {
  const { place, scope } = target;
  const [command = "keryx", ...args] = scope === "shared" ? [] : plan.host.self;
  const project = place.startsElsewhere && scope === "local" ? ["--project", plan.host.roots.project] : [];
  return { ...place.typed && { type: "stdio" }, command, args: [...args, ...serverArgs(target), ...project] };
}

/** Undefined unless the entry is one that keryx writes. */
function serverScope(server: unknown, target: Mcp): InstallScope | undefined {
  if (!isObject(server) || !Array.isArray(server.args) || typeof server.command !== "string") {
    return undefined;
  }
  const args = server.args.at(-2) === "--project" ? server.args.slice(0, -2) : server.args;
  if (args.slice(-3).join(" ") !== serverArgs(target).join(" ")) return undefined;
  return server.command === "keryx" ? "shared" : /[\\/]/.test(server.command) ? "local" : undefined;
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
  find: (plan, target) => serverScope(plan.settings(target.path).get([target.place.key, NAME]), target),

  apply(plan, target) {
    const keys = [target.place.key, NAME];
    const server = serverEntry(plan, target);
    plan.editSettings(target.path, (settings) => {
      const present = settings.get(keys);
      if (present === undefined) return settings.set(keys, server);
      if (!serverScope(present, target)) throw nameTaken(plan.name(target.path));
      // What a person added to the entry, such as `env`, stays.
      for (const [key, value] of Object.entries(server)) settings.set([...keys, key], value);
    });
  },

  remove(plan, target) {
    if (!this.find(plan, target)) return;
    plan.editSettings(target.path, (settings) => settings.remove([target.place.key, NAME]));
  },
};

function tomlServer(text: string, name: string, { place }: Mcp): unknown {
  const servers = parseToml(text, name)[place.key];
  return isObject(servers) ? servers[NAME] : undefined;
}

export const mcpToml: Handler<McpPlace> = {
  find(plan, target) {
    const name = plan.name(target.path);
    const region = readRegion(plan.files.text(target.path), MARKERS, name);
    return region === undefined
      ? undefined
      : serverScope(tomlServer(region, name, target), target) ?? target.scope;
  },

  apply(plan, target) {
    const name = plan.name(target.path);
    const { key } = target.place;
    plan.edit(target.path, (text) => {
      const taken = tomlServer(text, name, target) !== undefined;
      const region = readRegion(text, MARKERS, name);
      if (taken && region === undefined) throw nameTaken(name);
      const present = region === undefined ? {} : parseToml(region, name);
      const servers = isObject(present[key]) ? present[key] : {};
      const server = { ...isObject(servers[NAME]) && servers[NAME], ...serverEntry(plan, target) };
      if (JSON.stringify(server) === JSON.stringify(servers[NAME])) return text;
      const next = setRegion(
        text,
        MARKERS,
        stringify({ ...present, [key]: { ...servers, [NAME]: server } }),
        name,
      );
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
    plan.edit(target.path, (text) => {
      const region = readRegion(text, MARKERS, name);
      if (region === undefined) return text;
      const next = removeRegion(text, MARKERS, name);
      // In TOML a key after the block still belongs to the block's table, and a tool may add a table inside it.
      const [before, after] = [text, next].map((version) => {
        const { [target.place.key]: servers, ...rest } = parseToml(version, name);
        return stringify({
          ...rest,
          [target.place.key]: { ...isObject(servers) && servers, [NAME]: undefined },
        });
      });
      if (before === after && tomlServer(next, name, target) === undefined) return next;
      throw invalidSettings(name, `settings of your own are mixed with the block "${MARKERS.open}"`);
    });
  },
};
