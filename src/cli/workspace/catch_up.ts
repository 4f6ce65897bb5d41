import { workspaceSessions } from "../../app/workspace/sessions.ts";
import { UsageError } from "../../refusal.ts";
import { bold, dim, yellow } from "../../terminal/output.ts";
import { oneLine } from "../../text/strings.ts";
import { type CatchUp, gatherCatchUp } from "../../workspace/catch_up.ts";
import type { Context } from "../command.ts";
import { noteSkipped } from "./skipped.ts";

/** Each item is a heading and the lines below it. Empty if there is none. */
function section(title: string, items: readonly (readonly (string | undefined)[])[], next?: string): string {
  if (items.length === 0) return "";
  const lines = items.flatMap(([head, ...rest]) => [
    `  ${head}`,
    ...rest.flatMap((line) => line ? [`    ${oneLine(line, 76)}`] : []),
  ]);
  return [bold(`${title} (${items.length})`), ...lines, ...next ? [dim(`  ${next}`)] : []].join("\n");
}

function renderCatchUp(found: CatchUp): string {
  const { proposals, blocked, unboundCandidates, unknown, lifecycleFlags = [], unreviewedPaths } = found;
  const resume = "Continue with: keryx shell --resume <session>";
  const sections = [
    section(
      "Pending proposals",
      proposals.map(({ workspaceId, proposalId, kind, note, summary, fresh, gate }) => [
        `${workspaceId} ${proposalId}  ${kind}`,
        note ?? summary,
        fresh ? undefined : yellow("Its evidence has changed or is gone."),
        gate === "pass" ? undefined : yellow(`Security gate: ${gate}`),
      ]),
      "Read one with: keryx workspace confirm-review <workspace> <proposal>",
    ),
    section(
      "Blocked runs",
      blocked.map(({ sessionId, title, terminalState }) => [
        `${sessionId}  ${terminalState.reason}`,
        title,
        terminalState.detail,
      ]),
      resume,
    ),
    section(
      "Wrap-ups without a workspace",
      unboundCandidates.map(({ sessionId, summary }) => [sessionId, summary]),
      "Propose one with: keryx workspace propose <workspace> --kind … --session …",
    ),
    section(
      "Sessions with an unknown outcome",
      unknown.map(({ sessionId, title, status, lastSeenAt, wrapUpOutcome }) => [
        `${sessionId}  ${status === "completed" ? "wrap-up failed" : status}  ${lastSeenAt.slice(0, 16)}Z`,
        title,
        ...wrapUpOutcome?.groups.map(({ error }) => error) ?? [],
      ]),
      resume,
    ),
    section(
      "Knowledge about modules that are gone",
      lifecycleFlags.map(({ ref, missingComponent }) => [ref, `${missingComponent} is gone`]),
    ),
    section(
      "Files added or changed without review",
      unreviewedPaths.map(({ path, reason }) => [path, reason]),
    ),
  ];
  return sections.filter(Boolean).join("\n\n") || "Nothing to catch up on.";
}

export async function catchUp(
  input: { workspace?: string; includeLifecycleFlags: string; json: boolean },
  context: Context,
): Promise<void> {
  if (!/^(true|false)$/.test(input.includeLifecycleFlags)) {
    throw new UsageError("--include-lifecycle-flags takes true or false", "Leave it out to see the flags.");
  }
  const includeLifecycleFlags = input.includeLifecycleFlags === "true";
  const request = { workspaceId: input.workspace, includeLifecycleFlags };
  const found = await gatherCatchUp(context, workspaceSessions(context), request);
  if (input.json) return context.out.json(found);
  context.out.line(renderCatchUp(found));
  noteSkipped(context, found.skipped);
}
