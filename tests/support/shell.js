// keryx shell and `harness run` against the mock model. A test never sees another endpoint or key.
import { mockModel } from "./mock_model.js";

/** One for each wire format: `responses` is a model that needs OpenAI's Responses API. */
export const PROVIDERS = ["anthropic", "openai", "responses"];

export function modelEnv(mock, provider = "anthropic") {
  if (provider === "anthropic") return { ANTHROPIC_BASE_URL: mock.url };
  return {
    OPENAI_BASE_URL: `${mock.url}/v1`,
    ...provider === "responses" && { OPENAI_MODEL: "gpt-5.6-sol" },
  };
}

/** The last line of every turn. */
export const TURN_END = /tokens in, .*context \d+%/;

/** Opens the shell in a pseudo-terminal. It is at its prompt, unless `ready` is false. */
export async function openShell(s, steps, { provider, args = [], env, cwd, ready = true } = {}) {
  const mock = await mockModel(steps);
  const terminal = s.terminal(["shell", ...args], { cwd, env: { ...modelEnv(mock, provider), ...env } });
  if (ready) await terminal.expect("/help for commands");
  const send = (line) => terminal.type(`${line}\r`);
  return {
    ...terminal,
    mock,
    send,
    /** Sends a line and waits for the end of its turn. */
    turn: (line) => (send(line), terminal.expect(TURN_END)),
    async leave() {
      send("/exit");
      return await terminal.finish().finally(mock.close);
    },
  };
}

/** One `harness run`. Resolves to `{code, report, stderr, mock}`. */
export async function harness(s, steps, { goal = "Do the work", provider, args = [], env, cwd } = {}) {
  const mock = await mockModel(steps);
  const words = ["harness", "run", "--goal", goal, "--json", ...args];
  const { code, stdout, stderr } = await s.run(words, { cwd, env: { ...modelEnv(mock, provider), ...env } });
  mock.close();
  return { code, report: JSON.parse(stdout || JSON.stringify({ stderr })), stderr, mock };
}

/** The text of each tool result that a request holds, in any wire format. */
export function toolResults({ body }) {
  if (body.input) return body.input.flatMap(({ output }) => output ?? []);
  return body.messages.flatMap(({ role, content }) =>
    role === "tool"
      ? [content]
      : Array.isArray(content)
      ? content.filter(({ type }) => type === "tool_result").map((block) => block.content)
      : []
  );
}

export function toolNames({ body }) {
  return (body.tools ?? []).map((tool) => tool.name ?? tool.function.name);
}

/** Runs these calls, each `[tool, input]`, in one reply, and returns what the model was told of each. */
export async function callTools(s, calls, options = {}) {
  const tools = calls.map(([tool, input]) => ({ tool, input }));
  const { mock, report } = await harness(s, [{ tools }], {
    args: ["--allow", "edit", "--allow", "bash"],
    ...options,
  });
  if (!report.ok) throw new Error(JSON.stringify(report));
  return toolResults(mock.requests.at(-1));
}
