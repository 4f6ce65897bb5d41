// A hook as a JavaScript module, for a client that runs no commands. The whole file is keryx's.
import type { PluginPlace } from "../../clients/client.ts";
import { hookWords } from "../../clients/hook_command.ts";
import { PLUGINS } from "../../clients/plugins.ts";
import { Refusal } from "../../refusal.ts";
import { splitLines } from "../../text/strings.ts";
import type { Handler } from "../plan.ts";

const MARKER = /^\ufeff?\/\/ keryx:plugin (local|shared)\b/;

export const plugin: Handler<PluginPlace> = {
  find(plan, { path }) {
    const scope = MARKER.exec(plan.files.text(path))?.[1];
    return scope === undefined ? undefined : scope === "shared" ? "shared" : "local";
  },

  apply(plan, target) {
    const { client, surface, scope, path } = target;
    const command = [...scope === "shared" ? ["keryx"] : plan.host.self, ...hookWords(target).split(" ")];
    const source = `// keryx:plugin ${scope}. \`keryx update\` rewrites this file.\n` +
      PLUGINS[client.id]!(surface, command);
    plan.edit(path, (text) => {
      if (text.trim() !== "" && !MARKER.test(text)) {
        const name = plan.name(path);
        const hint = "Rename or remove that file, then try again. keryx has not changed it.";
        throw new Refusal("plugin-name-taken", `${name} is a plugin that keryx did not write`, hint, name);
      }
      // git may have changed the line ends of a shared one.
      return splitLines(text).join("\n") === source ? text : source;
    });
  },

  remove(plan, { path }) {
    plan.edit(path, (text) => MARKER.test(text) ? "" : text);
  },
};
