import { count } from "../../text/strings.ts";
import { computeCost, contextWindowSize, effectiveModel } from "../providers/catalog.ts";
import type { ModelSettings } from "../providers/settings.ts";
import { type Model, type ModelRequest, NO_USAGE, type Reply, type Usage } from "../providers/types.ts";
import { Blocked } from "./blocked.ts";
import { countMessageTokens, countRequestTokens } from "./compaction.ts";

function estimateUsage(request: ModelRequest, { message }: Reply): Usage {
  return { ...NO_USAGE, input: countRequestTokens(request), output: countMessageTokens([message]) };
}

/** Counts every request of a run, those of subagents and compaction too, and holds them to a limit. */
export class Meter implements Model {
  readonly usage: Usage = { ...NO_USAGE };
  requests = 0;
  /** Some of `usage` is keryx's estimate, since the server counted nothing. */
  estimated = false;
  private limit = { from: 0, size: Infinity };

  constructor(private readonly model: Model, readonly settings: ModelSettings) {}

  get modelName(): string {
    return effectiveModel(this.settings);
  }

  get costUsd(): number | undefined {
    return computeCost(this.usage, this.settings);
  }

  get contextWindow(): number {
    return contextWindowSize(this.settings);
  }

  /** Allows this many requests from now on. */
  allow(size: number): void {
    this.limit = { from: this.requests, size };
  }

  async reply(request: ModelRequest): Promise<Reply> {
    const { from, size } = this.limit;
    if (this.requests - from >= size) {
      throw new Blocked("budget_exhausted", `The limit of ${count(size, "model turn")} is reached`);
    }
    const reply = await this.model.reply(request);
    this.requests++;
    const counted = Object.values(reply.usage).some(Boolean);
    const usage = counted ? reply.usage : estimateUsage(request, reply);
    this.estimated ||= !counted;
    for (const key of Object.keys(NO_USAGE) as (keyof Usage)[]) this.usage[key] += usage[key];
    return reply;
  }
}
