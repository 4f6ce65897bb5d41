// The launcher: picks the command, works out its grant and starts it in a worker that holds only that.
import { resolve } from "pathe";
import { describeMachine } from "../sandbox/machine.ts";
import { type Permissions, type ResolvedGrant, resolveGrant } from "../sandbox/resolve.ts";
import { type Ending, type Job, REGISTER_STEP, runInWorker, runStep } from "../sandbox/spawn.ts";
import type { Env } from "../store/host.ts";
import { projectsDir } from "../store/layout.ts";
import { findRoots, requireProject, type Roots } from "../store/roots.ts";
import { revokeAll } from "../store/runtime.ts";
import { inspectCheckout } from "../store/trust_checkout.ts";
import { locateTrust } from "../store/trust_state.ts";
import { bold, columns, dim, Output } from "../terminal/output.ts";
import { VERSION } from "../version.ts";
import { commandHelp, PERMISSIONS } from "./help.ts";
import { recoverFirst } from "./recovery.ts";
import { type Invocation, isHelpFlag, route } from "./route.ts";

/** Where a command would run, and with what grant. Running it and `keryx permissions` both ask here. */
export async function planRun(
  { command, input, folder }: Invocation,
  env: Env,
): Promise<{ roots: Roots; grant: ResolvedGrant; needsProject?: boolean }> {
  const { from = folder ?? Deno.cwd(), withinCheckout } = command.findProject?.(input) ?? {};
  const roots = findRoots(from, (name) => env[name], { withinCheckout });
  if (roots.initialised || command.createsProject) roots.trust = inspectCheckout(roots, locateTrust(roots));
  const grant = await command.grant({ roots, env, input });
  return { roots, grant: resolveGrant(grant, roots, env), needsProject: grant.needsProject };
}

function wantsColour(env: Env): boolean {
  return !env.NO_COLOR && env.TERM !== "dumb";
}

async function prepare(invocation: Invocation, env: Env): Promise<{ job: Job; grant: ResolvedGrant }> {
  const { command, input } = invocation;
  const { roots, grant, needsProject } = await planRun(invocation, env);
  if (needsProject) requireProject(roots);
  const machine = describeMachine(roots, env, grant);
  return {
    grant,
    job: { command: command.name, input, machine, mounts: grant.mounts, colour: wantsColour(env) },
  };
}

/** Gives the project its folder in the user's store. That writes nothing in the project. */
async function registerFirst(next: Job, env: Env): Promise<void> {
  // For `init`, the project is about to be there.
  const roots = { ...next.machine.roots, initialised: true };
  const grant = { read: [roots.meta, roots.data], write: [projectsDir(roots)] };
  await runStep(
    { ...next, machine: { ...next.machine, roots } },
    { command: REGISTER_STEP, input: {} },
    grant,
    env,
  );
}

/** The launcher drops its own grants as soon as it can have nothing more to start. */
async function start(invocation: Invocation, env: Env, isLast = true): Promise<Ending> {
  const { command, input } = invocation;
  let { job, grant } = await prepare(invocation, env);
  if (!command.skipsRecovery && input.dryRun !== true && input.check !== true) {
    if (job.machine.roots.trust?.isCurrent === false) {
      await registerFirst(job, env);
      ({ job, grant } = await prepare(invocation, env));
    }
    await recoverFirst(job, env);
  }
  let requests = await command.fetches?.({ roots: job.machine.roots, env, input });
  if (requests?.length && command.fetchesOnDemand) {
    const ending = await runInWorker(job, grant.permissions);
    if (!ending.fetch) return ending;
    requests = requests.filter(({ name }) => ending.fetch?.includes(name));
  }
  if (requests?.length) job.fetched = await (await import("./fetch/steps.ts")).fetchFirst(requests, job, env);
  const offers = job.machine.terminal ? command.offers : undefined;
  let { code, next = [], result } = await runInWorker(
    job,
    grant.permissions,
    isLast && !offers ? revokeAll : undefined,
  );
  for (const [at, words] of next.entries()) {
    const offered = await route(words);
    if ("help" in offered || !offers?.includes(offered.command.name)) {
      throw new Error(`${words[0]} was not offered`);
    }
    code = Math.max(code, (await start(offered, env, isLast && at === next.length - 1)).code);
  }
  return { code, result };
}

async function run({ command, input }: Invocation, env: Env, out: Output): Promise<number> {
  const driver = await command.loadDriver?.(input);
  if (!driver) return (await start({ command, input }, env)).code;
  const roots = findRoots(Deno.cwd(), (name) => env[name]);
  // A relative KERYX_HOME must name the same store in every project.
  const fixed = env.KERYX_HOME ? { ...env, KERYX_HOME: resolve(roots.cwd, env.KERYX_HOME) } : env;
  return await driver(input, {
    roots,
    out,
    run: (input, folder) => start({ command, input, folder }, fixed, false),
  });
}

/** Runs one command line and returns its exit code. */
export async function launch(words: readonly string[]): Promise<number> {
  const env = Deno.env.toObject();
  const out = new Output(wantsColour(env));
  try {
    const [first, ...rest] = words;
    if (first === "--version" || first === "-v") out.line(`keryx ${VERSION} (Deno ${Deno.version.deno})`);
    else if (first === "permissions") await showPermissions(rest, env, out);
    else if (first === "help") return await launch([...rest, "--help"]);
    else {
      const routed = await route(first === undefined || first === "--json" ? ["status", ...words] : words);
      if ("help" in routed) out.line(routed.help);
      else return await run(routed, env, out);
    }
    return 0;
  } catch (error) {
    return out.failure(error, words.includes("--json"));
  }
}

/** Runs in the launcher, since only that can work out another command's grant. */
async function showPermissions(words: readonly string[], env: Env, out: Output): Promise<void> {
  const rest = words.filter((word) => word !== "--json");
  if (rest.length === 0 || isHelpFlag(rest[0])) return out.line(commandHelp(PERMISSIONS));
  const routed = await route(rest, true);
  if ("help" in routed) return out.line(routed.help);
  const { roots, grant: { permissions } } = await planRun(routed, env);
  const requests = await routed.command.fetches?.({ roots, env, input: routed.input });
  const fetch = requests && (await import("./fetch/steps.ts")).listFetchGrants(requests, roots, env);
  if (words.includes("--json")) return out.json({ ...permissions, fetch });
  for (const step of fetch ?? []) out.line(`To fetch ${step.source}:\n${permissionsTable(step)}\n`);
  if (fetch?.length) out.line("Afterwards:");
  out.line(permissionsTable(permissions));
}

function permissionsTable(permissions: Permissions): string {
  const rows = (["read", "write", "net", "run", "env"] as const).flatMap((kind) => {
    const [first = dim("none"), ...others] = permissions[kind];
    return [[bold(kind), first], ...others.map((entry) => ["", entry])];
  });
  return columns(rows);
}
