import { changeImports, readImports } from "../../bundle/external/registry.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../command.ts";

export async function forget(
  { name, json }: { name: string; json: boolean },
  context: Context,
): Promise<void> {
  if (!readImports(context).has(name)) {
    throw new Refusal(
      "import-not-found",
      `No external skill is named ${name}`,
      "List them with `keryx bundle verify --external-imports`.",
    );
  }
  await changeImports(context, (imports) => imports.delete(name));
  if (json) context.out.json({ ok: true, name });
  else context.out.line(`Forgot ${name}`);
}
