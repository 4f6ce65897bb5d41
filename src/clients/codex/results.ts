import { DECLINED, exitResult, type Result } from "../activity.ts";

export function codexResult(text: string): Result {
  if (/^(?:aborted by user|(?:exec command|patch) rejected)/.test(text)) return DECLINED;
  if (/^apply_patch verification failed/.test(text)) {
    return { event: "tool-failed", output: text, routine: true };
  }
  const blocked = /^Command blocked by \w+ hook: /.exec(text)?.[0];
  if (blocked) return { event: "tool-failed", output: text.slice(blocked.length), blocked: true };
  const header =
    /^(?:Chunk ID|Exit code|Wall time):.*\n(?:.*\n){0,6}?Output:\n?/.exec(text.slice(0, 1000))?.[0] ?? "";
  const code = /(?:Exit code:|exited with code) (-?\d+)/.exec(header)?.[1];
  return exitResult(text.slice(header.length), code === undefined ? undefined : Number(code));
}
