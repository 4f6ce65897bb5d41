import { renewIgnoreFiles } from "../../knowledge/ignore.ts";
import { isPerson } from "../../security/consent.ts";
import { displayPath } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "../integrations/report.ts";
import { dim, wrap } from "../../terminal/output.ts";
import { askKey } from "../../terminal/prompt.ts";
import { findOffers, type Offer } from "../../app/offers.ts";

const offerCommand = ({ words }: Offer) => `keryx ${words.join(" ")}`;

async function ask(context: Context, offers: readonly Offer[]): Promise<void> {
  const { out } = context;
  const chosen: Offer[] = [];
  for (const offer of offers) {
    out.line(`\n${dim(offerCommand(offer))}`);
    const [keys, byDefault] = offer.optIn ? ["[y/N]", "n"] : ["[Y/n]", "y"];
    const key = await askKey(out, wrap(`${offer.question} ${keys}`), ["y", "n"], byDefault);
    if (key === undefined) return out.line("Stopped. Nothing else was changed.");
    if (key === "y") chosen.push(offer);
  }
  out.line(chosen.length ? "" : "\nRun `keryx` at any time to see the next step.");
  for (const { words } of chosen) context.runNext(words);
}

export async function init({ json }: { json: boolean }, context: Context): Promise<void> {
  const { out, roots } = context;
  const changes = renewIgnoreFiles(context);
  // This is how the other worktrees know that the project is set up.
  if (roots.data === roots.bareData) context.system.mkdir(roots.data);
  const offers = findOffers(context);
  if (json) {
    return out.json({
      ok: true,
      created: !roots.initialised,
      root: roots.meta,
      changes,
      next: offers.map(offerCommand),
    });
  }
  const place = roots.cwd === roots.project ? displayPath(roots, roots.meta) : roots.meta;
  out.line(roots.initialised ? `keryx is already set up in ${place}/` : `Set up keryx in ${place}/`);
  printOutcome(out, { changes, kept: [], notes: [], dryRun: false });
  if (offers.length === 0) return out.line("\nRun `keryx` at any time to see the next step.");
  if (isPerson(context)) return await ask(context, offers);
  out.line(`\nNext:\n${offers.map((offer) => `  ${offerCommand(offer)}`).join("\n")}`);
}
