// Records the skills that passed, by reference. A rejected one leaves no trace.
import type { Host } from "../../store/host.ts";
import { changeImports, type ExternalImport, readImports } from "./registry.ts";
import type { Candidate } from "./vet.ts";

function addImports(
  candidates: readonly Candidate[],
  imports: Map<string, ExternalImport>,
  force: readonly string[],
  now: Date,
): void {
  for (const { name, dir, description, files, rejections } of candidates) {
    if (rejections.length > 0) continue;
    const earlier = imports.get(name);
    if (earlier && !force.includes(name)) {
      const message = `it is recorded from ${earlier.sourceRef}; --force ${name} vets it again`;
      rejections.push({ reason: "already-imported", message });
      continue;
    }
    imports.set(name, {
      sourceRef: dir,
      description,
      files,
      scoutDecision: "create",
      auditGate: "pass",
      vettedAt: now.toISOString(),
    });
  }
}

/** Rejects the candidates that are recorded already, unless `force` names them. Stores and returns the rest. */
export async function recordAccepted(
  host: Host,
  candidates: readonly Candidate[],
  { force, dryRun }: { force: readonly string[]; dryRun: boolean },
): Promise<Candidate[]> {
  const accepted = () => candidates.filter(({ rejections }) => rejections.length === 0);
  addImports(candidates, readImports(host), force, host.now());
  // Again under the lock, since another import may have finished meanwhile.
  if (!dryRun && accepted().length > 0) {
    await changeImports(host, (imports) => addImports(candidates, imports, force, host.now()));
  }
  return accepted();
}
