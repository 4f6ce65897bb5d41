import { sha256 } from "../../store/digest.ts";
import { badRequest, toText } from "../intake/alert.ts";
import type { Question } from "../intake/intake.ts";
import { draftRunbook, whyNotDistillable } from "../runbooks/distill.ts";
import type { Summary } from "../runs/records.ts";
import { searchRuns } from "../runs/search.ts";
import { shownStatus } from "../runs/shown_status.ts";
import { describeProposal } from "./remediations.ts";
import { type Call, json, OPERATOR, parsePage, type Route, route } from "./route.ts";
import { liveLines } from "./stream.ts";

function parseQuestion({ message, timeoutSeconds }: Call["body"]): Question {
  if (typeof message !== "string" || message.trim() === "") {
    throw badRequest("message must be text, and not empty");
  }
  const seconds = Number(toText(timeoutSeconds));
  if (!Number.isFinite(seconds) || seconds < 0) {
    throw badRequest("timeoutSeconds must be a number of seconds, or 0 for the default");
  }
  return { message: toText(message), timeoutSeconds: seconds || undefined, askedBy: OPERATOR };
}

function parseSessionKey({ sessionKey }: Call["body"]): string | undefined {
  const key = toText(sessionKey);
  if (key.length > 400 || /\p{Cc}|^\.+$/u.test(key)) {
    throw badRequest("sessionKey must be one line of up to 400 characters");
  }
  return key || undefined;
}

const lastFired = (run: Summary) => run.refired_at ?? run.created_at;

async function listRuns({ service: { runs, remediations }, http }: Call): Promise<Response> {
  const { q = "", sort = "created" } = http.req.query();
  if (sort !== "created" && sort !== "fired") throw badRequest("sort must be created or fired");
  const page = parsePage(http, 100);
  const fixes = Map.groupBy(remediations.list(), ({ session_key }) => session_key);
  const status = (run: Summary) => shownStatus(run, fixes.get(run.session_key) ?? []);
  const found = (await searchRuns(runs, q, status)).reverse();
  if (sort === "fired") found.sort((a, b) => lastFired(b) - lastFired(a));
  const listed = found.slice(...page).map((summary) => {
    const { file: _, turns, ...run } = summary;
    return { ...run, turn_count: turns.length, shown_status: status(summary) };
  });
  return json(listed, 200, { "X-Total-Count": String(found.length) });
}

export const runRoutes: readonly Route[] = [
  route(
    "POST /hooks/agent",
    ({ service, body }) => service.intake.task(parseQuestion(body), parseSessionKey(body)),
  ),
  route("GET /sessions/:key/final", ({ service, param, http }) => {
    const { status, text, message_count } = service.runs.get(param("key"));
    if (status === "running") return http.json({ isProcessing: true }, 202);
    return { isFinal: true, text, messageCount: message_count };
  }),
  route("POST /sessions/:key/continue", ({ service, param, body }) => {
    const question = parseQuestion(body);
    const requestId = toText(body.requestId);
    const runId = requestId
      ? sha256(`${param("key")}\n${requestId}\n${question.message}`).slice(0, 12)
      : undefined;
    return service.intake.followUp(param("key"), { ...question, runId });
  }),
  route("POST /sessions/:key/stop", ({ service, param }) => {
    service.queue.stop(param("key"));
    return { status: "stopping", sessionKey: param("key") };
  }),

  route("GET /v1/runs", listRuns),
  route("GET /v1/runs/:key", ({ service, param }) => {
    const run = service.runs.get(param("key"));
    const summary = service.runs.ledger.runs.get(param("key"))!;
    const proposals = service.remediations.listForRun(run);
    const job = service.runs.ledger.jobs.get(param("key"));
    return {
      ...run,
      current_kind: job?.kind,
      current_alert: job?.alert,
      refired_at: summary.refired_at,
      shown_status: shownStatus(summary, proposals),
      proposals: proposals.map((proposal) => describeProposal(service, proposal)),
    };
  }),
  route(
    "POST /v1/runs/:key/investigate",
    ({ service, param }) => service.intake.retry(param("key"), OPERATOR),
  ),
  route("GET /v1/runs/:key/stream", ({ service: { runs }, param }) => {
    const run = runs.get(param("key"));
    const done = () => {
      const { status, cost_usd } = runs.ledger.runs.get(run.session_key) ?? run;
      return status === "running" ? undefined : { type: "done", status, cost_usd };
    };
    const first = [{ type: "snapshot", ...run }, done() ?? []].flat();
    return liveLines(runs, first, (key, step) => key === run.session_key ? step ?? done() : undefined);
  }),
  route(
    "GET /v1/live",
    ({ service: { runs } }) =>
      liveLines(runs, [{ type: "ping" }], (session_key) => ({ type: "changed", session_key })),
  ),
  route("GET /v1/changes", ({ service }) => ({ count: service.runs.changes })),
  route("POST /v1/runs/:key/ruling", async ({ service, param, body: { ruling } }) => {
    if (ruling !== "useful" && ruling !== "useless") throw badRequest("ruling must be useful or useless");
    await service.intake.rule(param("key"), ruling, OPERATOR);
    return { status: "recorded", ruling };
  }),
  route("POST /v1/runs/:key/distill", ({ service, param }) => {
    const run = service.runs.get(param("key"));
    const turn = run.turns.findLast((turn) => !whyNotDistillable(turn));
    if (turn) return draftRunbook(service.editor.library, run, turn);
    const last = run.turns.at(-1);
    throw badRequest(
      `There is nothing to distill: ${last ? whyNotDistillable(last) : "the run has not finished"}`,
    );
  }),
];
