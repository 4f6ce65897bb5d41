// OpenCode's hooks are JavaScript modules. These pass its events to keryx's hooks, in the shape that most clients use.
import type { Surface } from "../client.ts";

const CALL_KERYX = `
/** Resolves to keryx's answer. If keryx is missing, slow or fails, that is empty and OpenCode goes on. */
function callKeryx(cwd, payload) {
  return new Promise((resolve) => {
    const child = execFile(COMMAND[0], COMMAND.slice(1), { cwd, timeout: 5000 }, (error, answer) => {
      try {
        resolve(error ? {} : JSON.parse(answer) ?? {});
      } catch {
        resolve({});
      }
    });
    child.stdin.on("error", () => {}).end(JSON.stringify({ cwd, ...payload }));
  }).catch(() => ({}));
}
`;

const PAYLOADS = `
/** A subagent has a session of its own, which counts as part of the one that started it. */
const roots = new Map();

function noteSession({ type, properties }) {
  const parent = type === "session.created" && properties.info.parentID;
  if (parent) roots.set(properties.info.id, roots.get(parent) ?? parent);
}

function inSession(hook_event_name, id) {
  return { hook_event_name, session_id: roots.get(id) ?? id, agent_id: roots.has(id) ? id : undefined };
}

function toolEvent(name, { sessionID, tool, callID }, tool_input) {
  return { ...inSession(name, sessionID), tool_name: tool, tool_use_id: callID, tool_input };
}

function toolResult(call, result) {
  const tool_response = { output: result?.metadata?.output ?? result?.output, exit: result?.metadata?.exit };
  return { ...toolEvent("PostToolUse", call, call.args), tool_response };
}
`;

const OBSERVE = `${PAYLOADS}
export const keryxObserve = async ({ directory }) => {
  // One at a time, so that events keep their order. The agent waits for none of them.
  let queue = Promise.resolve();
  const send = (payload) => void (queue = queue.then(() => callKeryx(directory, payload)));
  const sendOwn = (name, id, more) => roots.has(id) || send({ ...inSession(name, id), ...more });
  return {
    async event({ event }) {
      noteSession(event);
      const { info, sessionID, part } = event.properties ?? {};
      if (event.type === "session.created") sendOwn("SessionStart", info.id);
      if (event.type === "session.idle") sendOwn("Stop", sessionID);
      // A tool's own error reaches no other hook.
      if (event.type === "message.part.updated" && part.type === "tool" && part.state.status === "error") {
        send({ ...toolEvent("PostToolUseFailure", part, part.state.input), error: part.state.error });
      }
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const prompt = parts.filter((it) => it.type === "text" && !it.synthetic).map((it) => it.text).join("\\n");
      sendOwn("UserPromptSubmit", sessionID, { prompt, prompt_id: message.id });
    },
    "tool.execute.before": async (call, { args }) => send(toolEvent("PreToolUse", call, args)),
    "tool.execute.after": async (call, result) => send(toolResult(call, result)),
    dispose: () => queue,
  };
};
`;

const LESSONS = `
export const keryxLessons = async ({ directory }) => {
  // Once for each session, so that the provider's cache of the prompt holds.
  const answers = new Map();
  return {
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!answers.has(sessionID)) answers.set(sessionID, callKeryx(directory, {}));
      const { context } = await answers.get(sessionID);
      // Some providers take only one system message.
      if (context) system.push([...system.splice(-1), context].join("\\n\\n"));
    },
  };
};
`;

const GUARD = `${PAYLOADS}
export const keryxGuard = async ({ directory }) => ({
  async event({ event }) {
    noteSession(event);
    if (event.type !== "session.compacted") return;
    await callKeryx(directory, inSession("SessionStart", event.properties.sessionID));
  },
  async "tool.execute.before"(call, { args }) {
    if (!/^(bash|edit|multiedit|write|patch|apply_patch)$/.test(call.tool)) return;
    const { deny } = await callKeryx(directory, toolEvent("PreToolUse", call, args));
    if (deny) throw new Error(deny);
  },
  async "tool.execute.after"(call, result) {
    if (!/^(bash|read|edit|multiedit|write|patch|apply_patch)$/.test(call.tool)) return;
    const { context } = await callKeryx(directory, toolResult(call, result));
    if (context && typeof result?.output === "string") result.output += "\\n\\n" + context;
  },
});
`;

const BODIES: Partial<Record<Surface, string>> = { observe: OBSERVE, lessons: LESSONS, guard: GUARD };

/** `command` is the hook's program and its arguments. */
export function renderOpenCodePlugin(surface: Surface, command: readonly string[]): string {
  return `import { execFile } from "node:child_process";

const COMMAND = ${JSON.stringify(command)};
${CALL_KERYX}${BODIES[surface]}`;
}
