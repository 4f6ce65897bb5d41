import { planDelivery } from "../../learn/delivery/plan.ts";
import type { Context } from "../command.ts";

/** In practice only `--json` comes here: main.ts answers the other forms without a worker. */
export function showContext({ json }: { json: boolean }, context: Context): void {
  const { text, delivered, omitted } = planDelivery(context);
  if (!json) return context.out.line(text);
  context.out.json({ ok: true, text, delivered: delivered.map(({ id }) => id), omitted: omitted.length });
}
