import { npmTool } from "../../../scripts/tools.ts";
import { drive } from "./drive.js";

/**
 * One headless session of the real Copilot CLI, with the options and result of `runClaude`. Its tools include
 * `bash` (`{command, description}`), `create` (`{path, file_text}`), `view` (`{path}`) and
 * `edit` (`{path, old_str, new_str}`). The project counts as trusted.
 */
export function runCopilot(scratch, session = {}) {
  return drive(scratch, session, async (mock) => ({
    argv: [
      await npmTool("@github/copilot@1.0.102", "copilot"),
      ...["--output-format", "json", "--allow-all-tools", "--no-auto-update", ...session.args ?? []],
    ],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${mock.url}/v1`,
      COPILOT_MODEL: "mock",
      COPILOT_ALLOW_ALL: "true",
    },
  }));
}
