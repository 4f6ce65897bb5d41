// Which ranking is in force. A candidate must be switched on and pass every step; the first failure ends the check.
import type { ZodType } from "zod";
import { errorMessage } from "../../refusal.ts";
import { readConfig } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { parseJson } from "../../store/jsonl.ts";
import { policyConfigPath } from "../../store/layout.ts";
import { checkRecord } from "../../store/records.ts";
import { displayPath } from "../../store/roots.ts";
import { decode } from "../../text/strings.ts";
import { normalReference } from "../reference.ts";
import { SnapshotReader } from "../snapshot.ts";
import * as artifacts from "./artifacts.ts";
import { BASELINE, type Policy } from "./policy.ts";

const MAX_ARTIFACT_BYTES = 64 << 20;

const STEPS = [
  "config",
  "activation-flags",
  "config-pins",
  "reference-paths",
  "digest-format",
  "immutable-versions",
  "policy-refs",
  "baseline-artifact",
  "candidate-artifact",
  "corpus",
  "evaluation-report",
  "activation-gate",
] as const;
type Step = typeof STEPS[number];

function must(holds: boolean, detail: string): void {
  if (!holds) throw new Error(detail);
}

function mustMatch(what: string, found: object, pinned: Record<string, string>): void {
  for (const [key, value] of Object.entries(pinned)) {
    const actual = Reflect.get(found, key);
    must(actual === value, `The ${what}'s ${key} is ${actual}, not ${value}`);
  }
}

/** `stored` is the file as it was written, which is what a digest covers. */
async function readArtifact<T>(snapshots: SnapshotReader, ref: string, schema: ZodType<T>) {
  const snapshot = await snapshots.require(ref);
  if (snapshot.state !== "file") {
    throw new Error(`${ref} is not a file of at most ${MAX_ARTIFACT_BYTES} bytes`);
  }
  const stored = parseJson(decode(snapshot.bytes)) as T;
  return { stored, value: { ...checkRecord(stored, { schema }, ref), digest: snapshot.digest } };
}

/** Throws at the first break; `enter` has then named the step. */
async function loadCandidate(host: Host, config: unknown, enter: (step: Step) => void): Promise<Policy> {
  const snapshots = new SnapshotReader(host, MAX_ARTIFACT_BYTES);
  enter("config-pins");
  const missing = artifacts.pinsSchema.safeParse(config).error?.issues.map(({ path }) => path.join("."));
  must(!missing, `The config lacks ${missing?.join(", ")}`);
  const pins = config as artifacts.Pins;
  const { baselineVersion, candidateVersion, corpusVersion, corpusDigest, evaluationDigest } = pins;
  const { baselineArtifactDigest: baselineDigest, candidateArtifactDigest: candidateDigest } = pins;

  enter("reference-paths");
  const refs = [pins.baselineArtifactRef, pins.candidateArtifactRef, pins.corpusRef, pins.evaluationReportRef]
    .map(normalReference);
  enter("digest-format");
  for (const digest of [baselineDigest, candidateDigest, corpusDigest, evaluationDigest]) {
    must(/^[0-9a-f]{64}$/.test(digest), `${digest} is not a sha256 in lower-case hex`);
  }
  enter("immutable-versions");
  for (const version of [baselineVersion, candidateVersion, corpusVersion]) {
    must(artifacts.isImmutableVersion(version), `${version} is not an immutable version`);
  }
  enter("policy-refs");
  must(new Set(refs).size === refs.length, "Two artifacts have the same reference");

  enter("baseline-artifact");
  const baseline = await readArtifact(snapshots, pins.baselineArtifactRef, artifacts.baselineSchema);
  mustMatch("baseline", baseline.value, { digest: baselineDigest, version: baselineVersion });

  enter("candidate-artifact");
  const candidate = await readArtifact(snapshots, pins.candidateArtifactRef, artifacts.candidateSchema);
  mustMatch("candidate", candidate.value, { digest: candidateDigest, version: candidateVersion });

  enter("corpus");
  const shared = { baselineVersion, baselineDigest, candidateVersion, corpusVersion, corpusDigest };
  const corpus = await readArtifact(snapshots, pins.corpusRef, artifacts.corpusSchema);
  const unsigned = { ...corpus.stored, manifest: { ...corpus.stored.manifest, corpusDigest: undefined } };
  mustMatch("corpus", { digest: artifacts.canonicalDigest(unsigned) }, { digest: corpusDigest });
  mustMatch("corpus", corpus.value.manifest, shared);

  enter("evaluation-report");
  const evaluation = await readArtifact(snapshots, pins.evaluationReportRef, artifacts.reportSchema);
  const report = evaluation.value;
  const digest = artifacts.canonicalDigest({ ...evaluation.stored, reportDigest: undefined });
  mustMatch("report", { ...report, digest }, { digest: evaluationDigest, reportDigest: evaluationDigest });

  enter("activation-gate");
  mustMatch("report", report, { ...shared, candidateDigest, status: "pass" });
  mustMatch("holdout split", report.holdout, { status: "pass" });
  mustMatch("adversarial split", report.adversarial, { status: "pass" });
  must(report.securityNonRegression, "The report shows a security regression");
  return {
    ref: pins.candidateArtifactRef,
    revision: candidateVersion,
    weights: { ...BASELINE.weights, ...candidate.value.weights },
    preferred: report.candidateSelectedIds.map((id) => id.replace(/^\.\/ids\//, "")),
  };
}

function readPolicyConfig({ system, roots }: Host) {
  return readConfig(system, policyConfigPath(roots), { schema: artifacts.configSchema });
}

/** The candidate if it is switched on and passes, else the baseline. Needs read access to the project. */
export async function activePolicy(host: Host): Promise<Policy> {
  try {
    const config = readPolicyConfig(host);
    return config?.enabled && !config.killSwitch ? await loadCandidate(host, config, () => {}) : BASELINE;
  } catch {
    // `policy-readiness` says why.
    return BASELINE;
  }
}

/** Checks the pins even while the candidate is off. Never throws. Needs read access to the project. */
export async function checkReadiness(host: Host) {
  const state = { configPresent: true, enabled: false, killSwitch: true };
  let reached: Step = "config";
  let fault: string | undefined;
  try {
    const config = readPolicyConfig(host);
    state.configPresent = config !== undefined;
    if (!config) {
      throw new Error(`${displayPath(host.roots, policyConfigPath(host.roots))} is missing or empty`);
    }
    Object.assign(state, { enabled: config.enabled, killSwitch: config.killSwitch });
    await loadCandidate(host, config, (step) => reached = step);
  } catch (error) {
    fault = errorMessage(error);
  }
  const switchedOn = state.enabled && !state.killSwitch;
  const describeFailure = (step: Step) => {
    if (step === "activation-flags") {
      return switchedOn ? undefined : "Needs enabled: true and killSwitch: false";
    }
    if (fault === undefined || STEPS.indexOf(step) < STEPS.indexOf(reached)) return undefined;
    return step === reached ? fault : `Not checked, since ${reached} failed`;
  };
  const steps = STEPS.map((step) => {
    const detail = describeFailure(step);
    return { step, status: detail === undefined ? "pass" : "fail", detail };
  });
  const integrityReady = fault === undefined;
  return { ...state, integrityReady, candidateWouldActivate: integrityReady && switchedOn, steps };
}
