import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import { renderDelivery } from "../../learn/delivery/text.ts";
import type { Context } from "../command.ts";

/** In practice only `--json` comes here: main.ts answers the other forms without a worker. */
export function showContext({ json }: { json: boolean }, context: Context): void {
  const lessons = acceptedLessons(context);
  const { text, delivered } = renderDelivery(lessons);
  if (!json) return context.out.line(text);
  context.out.json({
    ok: true,
    text,
    delivered: delivered.map(({ id }) => id),
    omitted: lessons.length - delivered.length,
  });
}
