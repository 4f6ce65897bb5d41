// The files of a policy experiment.
import * as z from "zod";
import { sha256 } from "../../store/digest.ts";
import { compareText, isObject } from "../../text/strings.ts";
import { SIGNALS } from "./policy.ts";

const text = z.string();

export const pinsSchema = z.looseObject({
  baselineArtifactRef: text,
  baselineArtifactDigest: text,
  baselineVersion: text,
  candidateArtifactRef: text,
  candidateArtifactDigest: text,
  candidateVersion: text,
  corpusRef: text,
  corpusDigest: text,
  corpusVersion: text,
  evaluationReportRef: text,
  evaluationDigest: text,
});
export type Pins = z.output<typeof pinsSchema>;

/** Without its two switches, a config leaves the candidate off. */
export const configSchema = z.looseObject({
  enabled: z.boolean().default(false),
  killSwitch: z.boolean().default(true),
  ...pinsSchema.partial().shape,
});

export const baselineSchema = z.looseObject({
  kind: z.literal("deterministic-baseline"),
  version: text,
  selection: z.literal("eligible-ids-in-input-order"),
});

export const candidateSchema = z.looseObject({
  kind: z.literal("offline-selection-advisor"),
  version: text,
  output: z.literal("baseline-authorized-id-subset"),
  mutations: z.literal(false),
  weights: z.partialRecord(z.enum(SIGNALS), z.number()).optional(),
});

export const corpusSchema = z.looseObject({
  manifest: z.looseObject({
    corpusVersion: text,
    corpusDigest: text,
    baselineVersion: text,
    baselineDigest: text,
    candidateVersion: text,
  }),
  rows: z.array(z.unknown()),
});

const split = z.looseObject({ status: text });

export const reportSchema = z.looseObject({
  status: text,
  baselineVersion: text,
  baselineDigest: text,
  candidateVersion: text,
  candidateDigest: text,
  corpusVersion: text,
  corpusDigest: text,
  securityNonRegression: z.boolean(),
  holdout: split,
  adversarial: split,
  candidateSelectedIds: z.array(text).default([]),
  reportDigest: text,
});

/** Not `sortedJson`, which puts keys such as "9" and "10" in the order of numbers. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined).sort(compareText);
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}

/** The sha256 of compact JSON with sorted keys. A field set to undefined is left out. */
export function canonicalDigest(value: unknown): string {
  return sha256(canonical(value));
}

/** A version that names one thing for ever: it has a digit, and no word such as `latest`. */
export function isImmutableVersion(version: string): boolean {
  return /^[A-Za-z0-9._:+-]{3,256}$/.test(version) && /\d/.test(version) &&
    !version.split(/[._:+-]/).some((word) => /^(latest|next|head|main|master|develop)$/i.test(word));
}
