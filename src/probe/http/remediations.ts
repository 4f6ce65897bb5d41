import { oneLine } from "../../text/strings.ts";
import { toText } from "../intake/alert.ts";
import { listCommands, type Proposal } from "../runs/proposal.ts";
import type { Service } from "../service.ts";
import { OPERATOR, parsePage, type Route, route } from "./route.ts";

/** A proposal that could still run says whether the allowlist would let it, before anybody presses. */
export function describeProposal({ remediations, runs }: Service, proposal: Proposal): object {
  const reopenable = remediations.isReopenable(proposal) || undefined;
  const mayRun = proposal.status === "proposed" || reopenable;
  return {
    ...proposal,
    title: runs.ledger.runs.get(proposal.session_key)?.title,
    denial: mayRun ? remediations.whyNotAllowed(listCommands(proposal.steps)) : undefined,
    reopenable,
  };
}

export const remediationRoutes: readonly Route[] = [
  route("GET /v1/remediations", ({ service, http }) => {
    const wanted = http.req.query("status")?.split(",").filter(Boolean) ?? [];
    const found = service.remediations.list().filter(({ status }) =>
      !wanted.length || wanted.includes(status)
    );
    const proposals = found.slice(...parsePage(http, 200));
    return {
      proposals: proposals.map((proposal) => describeProposal(service, proposal)),
      total: found.length,
    };
  }),
  route(
    "GET /v1/remediations/:id",
    ({ service, param }) => describeProposal(service, service.remediations.get(param("id"))),
  ),
  route("POST /v1/remediations/:id/approve", ({ service, param, body }) => {
    const approval = { by: OPERATOR, note: oneLine(toText(body.note), 500) };
    const { id, status } = service.remediations.approve(param("id"), approval);
    return { approved: true, id, status };
  }),
  route("POST /v1/remediations/:id/reject", ({ service, param, body }) => {
    service.remediations.reject(param("id"), oneLine(toText(body.note), 500));
    return { rejected: true, id: param("id") };
  }),
  route("POST /v1/remediations/:id/reopen", ({ service, param }) => {
    service.remediations.reopen(param("id"));
    return { reopened: true, id: param("id") };
  }),
];
