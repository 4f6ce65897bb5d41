// A button on a report's card. It can do only what a click in the console can.
import { sha256 } from "../../store/digest.ts";
import { Refusal } from "../../refusal.ts";
import { asObject, clip, oneLine } from "../../text/strings.ts";
import { DEFAULT_FOLLOW_UP } from "../delivery/report.ts";
import { badRequest, toText } from "../intake/alert.ts";
import type { Service } from "../service.ts";
import type { Answer } from "../actions/claims.ts";

const KINDS = ["followup", "approve", "useful", "useless"];

interface Press {
  kind: string;
  ref: string;
  prompt: string;
  actor: string;
  /** Its claim's id. */
  id: string;
}

/** Refusals that are answers: the press was understood, and the card should say why nothing happened. */
const STATUS_OF: Record<string, string> = {
  "run-busy": "busy",
  "not-resumable": "not_resumable",
  "proposal-decided": "stale",
  "not-allowlisted": "denied",
  "not-trusted": "denied",
};

async function act(service: Service, key: string, { kind, ref, prompt, actor, id }: Press): Promise<Answer> {
  const { intake, remediations } = service;
  if (kind === "followup") {
    const runId = id.slice(0, 12);
    await intake.followUp(key, { message: prompt || DEFAULT_FOLLOW_UP, askedBy: actor, runId });
    return { status: "investigating", runId };
  }
  if (kind === "approve") {
    const proposal = remediations.get(ref);
    if (proposal.session_key !== key) {
      throw new Refusal(
        "proposal-not-found",
        "That proposal belongs to another run",
        "Check correlation_id.",
      );
    }
    if (proposal.approved_press !== id) {
      remediations.approve(ref, { by: actor, note: `pressed by ${actor}`, press: id });
    }
    return { status: "approved", id: ref };
  }
  await intake.rule(key, kind, actor);
  return { status: "recorded", ruling: kind };
}

function findRun({ runs: { ledger } }: Service, correlationId: string, eventId: string): string | undefined {
  if (ledger.runs.has(correlationId)) return correlationId;
  const sharing = eventId ? [...ledger.runs.values()].filter((run) => run.event_id === eventId) : [];
  return sharing.at(-1)?.session_key;
}

export function press(service: Service, body: Record<string, unknown>): Promise<Answer> {
  const action = asObject(body.action);
  const params = asObject(action.params);
  const [kind, ref, at] = [toText(action.kind), toText(params.ref), toText(body.at)];
  if (!KINDS.includes(kind)) throw badRequest(`action.kind must be one of ${KINDS.join(", ")}`);
  if (kind === "approve" && !ref) throw badRequest("An approval needs action.params.ref");

  const correlationId = toText(body.correlation_id);
  const sessionKey = findRun(service, correlationId, toText(body.event_id));
  if (!sessionKey) return Promise.resolve({ status: "no_such_investigation", kind });
  const actor = oneLine(toText(body.actor), 120) || "unknown";
  const prompt = clip(toText(params.prompt), 4000);
  // Without `at` a second press looks like a redelivery, so the same words from the same person happen once.
  const which = at || sha256(`${actor}\n${prompt}`).slice(0, 16);
  const key = [correlationId || sessionKey, kind, which, ...ref ? [ref] : []].join("\u001f");
  return service.claims.once(key, async (id) => {
    try {
      return { kind, sessionKey, ...await act(service, sessionKey, { kind, ref, prompt, actor, id }) };
    } catch (error) {
      if (!(error instanceof Refusal && STATUS_OF[error.reason])) throw error;
      return { status: STATUS_OF[error.reason], kind, sessionKey, detail: error.message };
    }
  });
}
