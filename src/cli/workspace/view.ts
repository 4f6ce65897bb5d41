import { workspaceReader } from "../../app/workspace/reader.ts";
import { bold, columns, dim, yellow } from "../../terminal/output.ts";
import { count, oneLine } from "../../text/strings.ts";
import { jsonTokenCost } from "../../text/tokens.ts";
import {
  type OverviewRequest,
  type ReadRequest,
  readWorkspaceItem,
  workspaceOverview,
} from "../../workspace/view/access.ts";
import type { Entry } from "../../workspace/view/item.ts";
import type { Overflow, Reply } from "../../workspace/view/reply.ts";
import type { Context } from "../command.ts";

function explanation(reply: Reply | Overflow, maxTokens: number): string {
  if ("code" in reply) {
    return `${reply.requiredId} is mandatory and does not fit. Raise --max-items or --max-tokens.`;
  }
  if (reply.denied) {
    const { reason, message, hint } = reply.denied;
    return `Denied (${reason}): ${message}${hint ? `\n  ${hint}` : ""}`;
  }
  const { title, facts, work, knowHow, references = [] } = reply.manifest;
  const row = ({ id, freshness, summary }: Entry) => [
    id,
    freshness === "fresh" ? dim(freshness) : yellow(freshness),
    oneLine(summary, 52),
  ];
  const groups = {
    Facts: facts,
    Work: "id" in work ? [work] : [],
    "Know-how": knowHow,
    References: references,
  };
  const sections = Object.entries(groups).filter(([, entries]) => entries.length > 0)
    .map(([name, entries]) => `${bold(name)}\n${columns(entries.map(row), "  ")}`);
  const footer = [
    ...work.state === "unbound" ? ["No flow is registered."] : [],
    ...reply.omittedCount ? [`${count(reply.omittedCount, "item")} left out.`] : [],
    `About ${jsonTokenCost(reply)} of ${maxTokens} tokens.`,
  ];
  const rest = reply.nextOffset === undefined ? [] : [`The rest: ${reply.more}`];
  return [...title ? [bold(title)] : [], ...sections, footer.join(" "), ...rest].join("\n\n");
}

interface Shown {
  explain: boolean;
  maxTokens: number;
}

function print(reply: Reply | Overflow, { explain, maxTokens }: Shown, { out }: Context): void {
  out.json(reply);
  if (explain) out.note(explanation(reply, maxTokens));
}

export async function overview(input: OverviewRequest & Shown, context: Context): Promise<void> {
  print(await workspaceOverview(context, workspaceReader(context), input), input, context);
}

export async function read(input: ReadRequest & Shown, context: Context): Promise<void> {
  print(await readWorkspaceItem(context, workspaceReader(context), input), input, context);
}
