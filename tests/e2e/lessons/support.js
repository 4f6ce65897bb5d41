import assert from "node:assert/strict";

/** Runs a decision in a pseudo-terminal, gives the answers as `[prompt, keys]` pairs and returns the screen. */
export async function decide(scratch, words, answers = [], { code = 0, ...options } = {}) {
  const terminal = scratch.terminal(words, options);
  for (const [prompt, keys] of answers) await terminal.answer(prompt, keys);
  const result = await terminal.finish();
  assert.equal(result.code, code, result.screen);
  return result.screen;
}

export function accept(scratch, words, options) {
  return decide(scratch, `learn accept ${words}`, [["[y/N]", "y"]], options);
}

export async function refusedAtTerminal(scratch, words, reason, answers, options) {
  const screen = await decide(scratch, words, answers, { ...options, code: 1 });
  assert.ok(screen.includes(`keryx: ${reason}:`), screen);
  return screen;
}

/** What the SessionStart hook gives an agent; empty if nothing. */
export async function delivered(scratch, options) {
  const { code, stdout, stderr } = await scratch.run("learn context --hook claude", options);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  return JSON.parse(stdout || "{}").hookSpecificOutput?.additionalContext ?? "";
}

export function indexOf(scratch) {
  return JSON.parse(scratch.read(`${scratch.home}/.keryx/learning/index.json`));
}

/** A token in a provider's shape, built here so that none is committed. */
export const TOKEN = ["ghp", "Zx8Qm2Lk9Vb4Nc7Rt1Yw5Hs3Df6Gj0Pa2Ue4"].join("_");
