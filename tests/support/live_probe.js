import { dirname } from "node:path";
import { claudeEnv, claudeProgram } from "./clients/claude.js";
import { isolate } from "./clients/isolate.js";
import { mockModel } from "./mock_model.js";
import { startProbe } from "./probe.js";
import { modelEnv, toolNames, toolResults } from "./shell.js";

export const LIVE_RUNTIMES = ["builtin", "claude"];

/**
 * A service whose model makes these calls, each `[tool, input]`, and then gives the report. Claude Code runs in a
 * network of its own, where only the model and the `reachable` servers answer.
 */
export async function startLiveProbe(scratch, runtime, { calls, report, settings, env, reachable = [] }) {
  const isClaude = runtime === "claude";
  const prefix = isClaude ? "mcp__keryx__" : "";
  const name = (tool) => tool !== "bash" ? prefix + tool : isClaude ? "Bash" : tool;
  const tools = calls.map(([tool, input = {}]) => ({ tool: name(tool), input }));
  const mock = await mockModel([{ tools }, { text: report }], { agent: true });
  const own = isClaude
    ? { ...claudeEnv(scratch, mock), PATH: `${dirname(await claudeProgram())}:${scratch.env.PATH}` }
    : modelEnv(mock);
  const probe = await startProbe(scratch, { RUNTIME: runtime, WORKDIR: `../${runtime}`, ...settings }, {
    env: { ...own, ...env },
    within: isClaude ? await isolate(scratch, mock, ...reachable) : [],
  });
  const turns = () => mock.requests.filter(({ body }) => body.tools?.length);
  return {
    ...probe,
    mock,
    offered: () => toolNames(turns()[0]).map((name) => name.replace(prefix, "")),
    /** What the model was told of the calls, as one text. */
    results: () => toolResults(turns()[1]).flat().map((result) => result.text ?? result).join("\n"),
  };
}
