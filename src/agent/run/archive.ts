// Between the loop's messages and the session archive's.
import type { Message } from "../providers/types.ts";
import type { SessionMessage } from "../session/records.ts";

export function forArchive(messages: readonly Message[]): SessionMessage[] {
  return messages.map(({ verbatim: _, toolCalls, ...message }) =>
    toolCalls?.length ? { ...message, toolCalls: [...toolCalls] } : message
  );
}

/** A write that a crash tore may leave a call without its result, or the reverse, which providers refuse. */
export function fromArchive(archived: readonly SessionMessage[]): Message[] {
  return archived.flatMap(({ role, content, kind, toolCalls = [] }, at): Message[] => {
    if (role === "tool") return [];
    const calls = toolCalls.map(({ id, name, arguments: given }) => (
      { id, name, arguments: typeof given === "string" ? given : JSON.stringify(given ?? {}) }
    ));
    const following = archived.slice(at + 1, at + 1 + calls.length);
    const results = calls.map(({ id }): Message => {
      const found = following.find(({ toolCallId }) => toolCallId === id);
      return {
        role: "tool",
        toolCallId: id,
        content: found?.content ?? "The result was lost.",
        isError: found?.isError,
      };
    });
    return [{ role, content, kind, toolCalls: calls }, ...results];
  });
}
