import { basename } from "pathe";
import { type AgentProblem, agentProblems, type KnownNames } from "../../knowledge/agent_check.ts";
import { type Agent, listAgents } from "../../knowledge/agents.ts";
import { listSkills } from "../../knowledge/skills.ts";
import { Refusal } from "../../refusal.ts";
import { auditFiles, blocks } from "../../security/audit.ts";
import { readBaseline } from "../../security/audit/baseline.ts";
import { lessonsDir } from "../../store/layout.ts";
import { displayPath, type Scope, scopeRoot, SCOPES } from "../../store/roots.ts";
import { bold, dim, green, type Output, red, wrap, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

interface Verdict {
  name: string;
  scope: Scope;
  path: string;
  problems: AgentProblem[];
}

function listKnownNames({ system, roots }: Context): KnownNames {
  const skills = SCOPES.flatMap((scope) => listSkills(system, scopeRoot(roots, scope)).items);
  const lessons = new Set(
    SCOPES.flatMap((scope) => system.list(lessonsDir(roots, scope))).map(({ name }) => name),
  );
  return {
    skills: new Set(skills.flatMap(({ id, name }) => [name, id, id.replace(/^[^/]+\//, ""), basename(id)])),
    hasLesson: (id) => lessons.has(`${id}.json`),
  };
}

async function auditProblems(context: Context, { path }: Agent): Promise<AgentProblem[]> {
  const file = {
    path: displayPath(context.roots, path),
    bytes: context.system.readBytes(path) ?? new Uint8Array(),
  };
  const { findings } = await auditFiles([file], { baseline: readBaseline(context) });
  return findings.filter(blocks).map((finding) => ({
    severity: "error",
    reason: "audit-failed",
    message: `line ${finding.location.line}: ${finding.message}. If you trust it: ${finding.allowCommand}`,
  }));
}

async function verifyScope(
  context: Context,
  scope: Scope,
  only: string | undefined,
  known: KnownNames,
): Promise<Verdict[]> {
  const { items, problems: unreadable } = listAgents(context.system, scopeRoot(context.roots, scope));
  const verdicts = unreadable.map(({ path, message }): Verdict => ({
    name: basename(path, ".md"),
    scope,
    path,
    problems: [{ severity: "error", reason: "unreadable-file", message }],
  })).filter(({ name }) => only === undefined || name === only);
  for (const agent of items.filter(({ id, name }) => only === undefined || id === only || name === only)) {
    const problems = [...agentProblems(agent, known), ...await auditProblems(context, agent)];
    const namesake = items.find((other) => other !== agent && other.name === agent.name);
    if (namesake) {
      problems.push({
        severity: "error",
        reason: "duplicate-name",
        message: `${basename(namesake.path)} has the same name`,
      });
    }
    verdicts.push({ name: agent.name, scope, path: agent.path, problems });
  }
  return verdicts;
}

function printVerdict(out: Output, { name, path, ok, problems }: Verdict & { ok: boolean }): void {
  out.line(`${ok ? green("ok   ") : red("error")}  ${bold(name)}${problems.length ? ` ${dim(path)}` : ""}`);
  for (const { severity, reason, message } of problems) {
    const label = severity === "error" ? red(reason) : `${yellow("warning")}: ${reason}`;
    out.line(wrap(`${label}: ${message}`, " ".repeat(7)));
  }
}

export async function verifyAgents(
  input: { name: string | undefined; scope: Scope | undefined; json: boolean },
  context: Context,
): Promise<number> {
  const { out, roots } = context;
  const known = listKnownNames(context);
  const scopes = input.scope ? [input.scope] : SCOPES;
  const agents = (await Promise.all(scopes.map((scope) => verifyScope(context, scope, input.name, known))))
    .flat()
    .map((verdict) => ({
      ...verdict,
      path: displayPath(roots, verdict.path),
      ok: verdict.problems.every(({ severity }) => severity !== "error"),
    }));
  if (input.name !== undefined && agents.length === 0) {
    throw new Refusal(
      "agent-not-found",
      `No agent is named ${input.name}`,
      "`keryx agents verify` lists them all.",
    );
  }
  const valid = agents.filter(({ ok }) => ok).length;
  if (input.json) out.json({ ok: valid === agents.length, agents });
  else if (agents.length === 0) out.line("There are no agent definitions");
  else {
    for (const agent of agents) printVerdict(out, agent);
    out.line(`\n${valid} of ${count(agents.length, "agent")} valid`);
  }
  return valid === agents.length ? 0 : 1;
}
