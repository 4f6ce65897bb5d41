import { findDataLinks, replaceLink } from "../../app/trust/links.ts";
import { findUntrusted } from "../../app/trust/untrusted.ts";
import { renewOverflow } from "../../learn/delivery/overflow.ts";
import { renewGuardIndex } from "../../learn/guard/conditions.ts";
import { Refusal } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { displayPath } from "../../store/roots.ts";
import { recordTrusted, type Untrusted } from "../../store/trust.ts";
import { bold, escapeForeign, wrap } from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { renewDelivery } from "../learn/delivery.ts";

const LINK = "Replace this link with a copy of what it leads to, and write there from now on";

function print({ out, roots }: Context, items: Pick<Untrusted, "path" | "description">[]): void {
  for (const [path, inFile] of Map.groupBy(items, ({ path }) => path)) {
    out.line(bold(escapeForeign(displayPath(roots, path)).replaceAll("\n", "\\n")));
    const lines = inFile.flatMap(({ description }) => escapeForeign(description).split("\n"));
    for (const line of lines) out.line(wrap(line, "  "));
  }
}

export async function trust(
  input: { list: boolean; json: boolean },
  context: Context,
): Promise<void> {
  const { out, roots } = context;
  const onlyLists = input.list || input.json;
  if (!onlyLists) requireConsent(context, "trust");
  const links = findDataLinks(context);
  const found = await findUntrusted(context);
  const items = [...links.map((path) => ({ area: "link", path, description: LINK })), ...found];
  if (input.json) {
    const untrusted = items.map(({ area, path, description }) => (
      { area, path: displayPath(roots, path), description }
    ));
    return out.json({ ok: true, untrusted });
  }
  if (items.length === 0) return out.line("Nothing here is untrusted.");
  out.line(`${wrap("These came from elsewhere, so they have no effect. If you trust them, keryx will:")}\n`);
  print(context, items);
  if (onlyLists) return out.note("\nTo take them over, run `keryx trust` in a terminal.");
  out.line(
    `\n${
      wrap("Say yes if they are yours, as after a move to this machine. In a stranger's repository, say no.")
    }`,
  );
  if (!await confirm(out, `Take over ${count(items.length, "item")}?`)) {
    const hint = "To accept single lessons, run `keryx learn review`.";
    throw new Refusal("trust-cancelled", "Nothing was taken over", hint);
  }
  for (const link of links) replaceLink(context, link);
  // The entries describe what was on screen, so a file that has changed since gains nothing.
  for (const [area, inArea] of Map.groupBy(found, ({ area }) => area)) {
    recordTrusted(
      context,
      area,
      Object.fromEntries(inArea.flatMap(({ entries }) => Object.entries(entries))),
    );
  }
  renewOverflow(context);
  renewGuardIndex(context, "project");
  out.line("Trusted.");
  if (found.some(({ area }) => area === "lessons")) {
    if (links.length === 0) await renewDelivery(context);
    else out.line("Run `keryx update` to bring your clients' files up to date.");
  }
  if (found.some(({ area }) => area === "probe")) out.note("A running `keryx probe serve` needs a restart.");
}
