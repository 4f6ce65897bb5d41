import { join } from "node:path";
import { npmTool } from "../../../scripts/tools.ts";
import { drive } from "./drive.js";

function config(mock) {
  const options = { baseURL: `${mock.url}/v1`, apiKey: "mock" };
  return {
    model: "mock/mock",
    autoupdate: false,
    share: "disabled",
    provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { mock: {} } } },
  };
}

/**
 * One headless session of the real OpenCode, with the options and result of `runClaude`. Its tools include
 * `bash` (`{command, description}`), `write` (`{filePath, content}`), `read` (`{filePath}`) and
 * `edit` (`{filePath, oldString, newString}`).
 */
export function runOpenCode(scratch, session = {}) {
  return drive(scratch, session, async (mock) => {
    scratch.write(join(scratch.home, ".config/opencode/opencode.json"), config(mock));
    return {
      argv: [
        await npmTool("opencode-ai@1.19.5", "opencode"),
        "run",
        "--format",
        "json",
        ...session.args ?? [],
      ],
      // It would retry for a minute to install its plugins' types, which no plugin needs in order to run.
      env: { OPENCODE_DISABLE_MODELS_FETCH: "true", npm_config_offline: "true" },
    };
  });
}
