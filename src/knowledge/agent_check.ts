// Judges an agent definition's frontmatter.
import { field, listField, textField } from "../text/frontmatter.ts";
import { asObject, isObject } from "../text/strings.ts";
import type { Agent } from "./agents.ts";

export interface AgentProblem {
  severity: "error" | "warning";
  reason: string;
  message: string;
}

/** What a definition may refer to. */
export interface KnownNames {
  skills: ReadonlySet<string>;
  hasLesson(id: string): boolean;
}

const NAME = /^[a-z][a-z0-9-]{1,63}$/;
const OWN_FIELDS = ["role", "model_tier", "policy_profile", "output_contract"];
const LONGEST = { description: 1024, role: 2000 };
const CHOICES = {
  model_tier: ["light", "standard", "deep"],
  output_contract: ["subagent-result"],
  isolation: ["none", "worktree"],
};
const ORIGINS = ["authored", "generated", "imported", "learned"];

const error = (reason: string, message: string): AgentProblem => ({ severity: "error", reason, message });
const warning = (reason: string, message: string): AgentProblem => ({ severity: "warning", reason, message });

function* originProblems(origin: unknown, known: KnownNames): Generator<AgentProblem> {
  if (origin === undefined) return;
  const [kind = "", sourceRef, generatedAt] = ["kind", "sourceRef", "generatedAt"]
    .map((key) => textField(asObject(origin), key));
  if (!ORIGINS.includes(kind)) {
    return yield error("invalid-origin", `origin.kind must be one of ${ORIGINS.join(", ")}`);
  }
  if (generatedAt && Number.isNaN(Date.parse(generatedAt))) {
    yield error("invalid-origin", "origin.generatedAt is not a time");
  }
  if (kind !== "authored" && !sourceRef) {
    yield error("missing-source-ref", `origin.kind is ${kind}, but origin.sourceRef does not say from what`);
  } else if (kind === "learned" && !known.hasLesson(sourceRef!)) {
    // Lessons are not in git, so a teammate's checkout may well lack this one.
    yield warning("unknown-source-ref", `the lesson ${sourceRef} is not on this machine`);
  }
}

/**
 * A definition that uses any of keryx's own fields must have them all. One written for another client is
 * held only to what every client needs.
 */
export function* agentProblems({ present, fields, body }: Agent, known: KnownNames): Generator<AgentProblem> {
  if (!present) return yield error("missing-frontmatter", "the file does not open with a closed --- block");
  const own = OWN_FIELDS.some((key) => field(fields, key) !== undefined);
  const strictly = own ? error : warning;
  const name = textField(fields, "name");
  if (!name) yield strictly("missing-field", "name is missing");
  else if (!NAME.test(name)) {
    yield strictly("invalid-name", "name must be 2 to 64 lower-case letters, digits and hyphens");
  }
  for (const key of own ? ["description", ...OWN_FIELDS] : ["description"]) {
    if (!textField(fields, key)) yield error("missing-field", `${key} is missing`);
  }
  const tools = field(fields, "tools");
  if (own && tools === undefined) yield error("missing-field", "tools is missing");
  if (own && isObject(tools)) yield error("invalid-field", "tools must be a list");
  for (const [key, most] of Object.entries(LONGEST)) {
    if ((textField(fields, key)?.length ?? 0) > most) {
      yield strictly("invalid-field", `${key} is over ${most} characters`);
    }
  }
  for (const [key, choices] of Object.entries(CHOICES)) {
    const value = textField(fields, key);
    if (value && !choices.includes(value)) {
      yield error("invalid-field", `${key} must be ${choices.join(" or ")}`);
    }
  }
  for (const skill of listField(fields, "skills")) {
    if (!known.skills.has(skill)) yield strictly("unknown-skill", `the skill ${skill} is not installed`);
  }
  if (body.trim() === "") yield warning("empty-body", "there are no instructions below the frontmatter");
  yield* originProblems(field(fields, "origin"), known);
}
