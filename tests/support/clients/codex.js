import fs from "node:fs";
import { join } from "node:path";
import { npmTool } from "../../../scripts/tools.ts";
import { drive } from "./drive.js";

export const DIRECT_MODEL = "gpt-5.5";

/** Codex's default model calls each tool from a script, but for those in a namespace. */
function scripted(step) {
  if (typeof step === "function") return (request) => scripted(step(request));
  if (!step.tool || step.tool.includes(".")) return step;
  return { tool: "exec", input: `text(await tools.${step.tool}(${JSON.stringify(step.input)}))` };
}

function config(scratch, mock, model) {
  return `${model ? `model = "${model}"` : ""}
model_provider = "mock"
check_for_update_on_startup = false
approval_policy = "never"

[model_providers.mock]
name = "mock"
base_url = "${mock.url}/v1"
wire_api = "responses"

[features]
apps = false
plugins = false

[analytics]
enabled = false

[projects.${JSON.stringify(scratch.project)}]
trust_level = "trusted"
`;
}

/**
 * One headless session of the real Codex, with the options and result of `runClaude`. Its tools are
 * `exec_command` (`{cmd}`) and `apply_patch` (the patch as a string). The project and its hooks count as
 * trusted, which a person says at the client's own prompts.
 * It runs its default model, unless `model` names one that calls tools directly, such as `DIRECT_MODEL`.
 * There, `tool_search` (`{query}`) shows the model its MCP tools and agents.
 */
export function runCodex(scratch, { model, steps = [], ...session } = {}) {
  return drive(scratch, { ...session, steps: model ? steps : steps.map(scripted) }, async (mock) => {
    fs.mkdirSync(join(scratch.home, ".codex"), { recursive: true });
    fs.writeFileSync(join(scratch.home, ".codex/config.toml"), config(scratch, mock, model));
    return {
      argv: [
        await npmTool("@openai/codex@0.177.3", "codex"),
        ...["exec", "--json", "--skip-git-repo-check", "--sandbox", "danger-full-access"],
        ...["--dangerously-bypass-hook-trust", ...session.args ?? []],
      ],
    };
  });
}
