import { buildObservation } from "../../../src/learn/capture/observation.ts";
import { parsePayload } from "../../../src/learn/capture/payload.ts";
import { parseCommandLine } from "../../../src/text/shell/parse.ts";
import { payloadOf } from "../../support/sessions.js";

const OBSERVER = {
  key: "test",
  parse: parseCommandLine,
  project: { identity: "0".repeat(64), identityKind: "path-hash" },
  places: { projects: ["/srv/app"], home: "/var/people/ada" },
};

/** The stored form of a call that has ended. */
export function observed(call, fields) {
  const event = buildObservation(parsePayload("claude", payloadOf(call, fields)), OBSERVER, new Date());
  return event && JSON.parse(JSON.stringify(event));
}
