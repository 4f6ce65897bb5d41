import { oneLine } from "../../text/strings.ts";
import type { Proposal } from "../runs/proposal.ts";
import { badRequest, toText } from "../intake/alert.ts";
import type { Question } from "../intake/intake.ts";
import { draftRunbook, whyNotDistillable } from "../runbooks/distill.ts";
import type { Summary } from "../runs/records.ts";
import type { Service } from "../service.ts";
import { type Call, parseLimit, type Route, route } from "./route.ts";
import { liveLines } from "./stream.ts";

/** Recorded as the actor, since the token does not identify a person. */
const OPERATOR = "operator";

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

function toListedRun({ file: _, turns, ...run }: Summary): object {
  return { ...run, turn_count: turns.length };
}

/** A waiting proposal says whether the allowlist would let it run, before anybody presses. */
function describeProposal({ remediations, runs }: Service, proposal: Proposal): object {
  const waiting = proposal.status === "proposed";
  return {
    ...proposal,
    title: runs.ledger.runs.get(proposal.session_key)?.title,
    denial: waiting ? remediations.denial(proposal.steps.map(({ command }) => command)) : undefined,
  };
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
  route(
    "POST /sessions/:key/continue",
    ({ service, param, body }) => service.intake.followUp(param("key"), parseQuestion(body)),
  ),
  route("POST /sessions/:key/stop", ({ service, param }) => {
    service.queue.stop(param("key"));
    return { status: "stopping", sessionKey: param("key") };
  }),

  route("GET /v1/runs", ({ service, http }) => {
    const words = (http.req.query("q") ?? "").toLowerCase();
    const found = [...service.runs.ledger.runs.values()]
      .filter((run) =>
        !words || `${run.title} ${run.session_key} ${run.status}`.toLowerCase().includes(words)
      );
    return found.slice(-parseLimit(http, 100)).reverse().map(toListedRun);
  }),
  route("GET /v1/runs/:key", ({ service, param }) => {
    const run = service.runs.get(param("key"));
    return {
      ...run,
      proposals: service.remediations.of(run).map((proposal) => describeProposal(service, proposal)),
    };
  }),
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

  route("GET /v1/remediations", ({ service, http }) => {
    const status = http.req.query("status");
    const found = service.remediations.list().filter((proposal) => !status || proposal.status === status);
    return {
      proposals: found.slice(0, parseLimit(http, 200)).map((proposal) => describeProposal(service, proposal)),
    };
  }),
  route("POST /v1/remediations/:id/approve", ({ service, param, body }) => {
    const approval = { by: OPERATOR, note: oneLine(toText(body.note), 500) };
    const { id, status } = service.remediations.approve(param("id"), approval);
    return { approved: true, id, status };
  }),
  route("POST /v1/remediations/:id/reject", ({ service, param, body }) => {
    service.remediations.reject(param("id"), oneLine(toText(body.note), 500));
    return { rejected: true, id: param("id") };
  }),
];
