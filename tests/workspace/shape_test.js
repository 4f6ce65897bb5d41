import assert from "node:assert/strict";
import * as z from "zod";
import { checkActivity } from "../../src/workspace/activity.ts";
import { findManifestProblem } from "../../src/workspace/manifest.ts";
import { activitySchema, manifestSchema } from "../../src/workspace/schemas.ts";

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** A valid value with every field. It comes from the schema, so a new field is tried without a change here. */
function sampleOf(schema) {
  if (schema.const ?? schema.enum) return schema.const ?? schema.enum.at(-1);
  if (schema.type === "array") return [sampleOf(schema.items)];
  if (schema.type === "object") {
    return mapValues(schema.properties ?? { key: schema.additionalProperties }, sampleOf);
  }
  return { string: "abc", integer: 1, boolean: true }[schema.type];
}

/** Each value that a schema names, and those on both sides of its limits. */
function edgesOf(schema) {
  const lengths = schema.maxLength ? [schema.maxLength, schema.maxLength + 1] : [];
  const parts = Object.values(schema).filter((part) => typeof part === "object");
  return [...schema.enum ?? [], ...lengths.map((length) => "x".repeat(length)), ...parts.flatMap(edgesOf)];
}

const WRONG = [undefined, null, true, 0, -1, 1.5, "", "x", "A b", [], {}];

/** The value with each of its parts, at any depth, replaced by each of `others`. */
function* spoilt(value, others) {
  yield* others;
  if (typeof value !== "object") return;
  for (const [key, part] of Object.entries(value)) {
    for (const other of spoilt(part, others)) yield Object.assign(structuredClone(value), { [key]: other });
  }
}

for (
  const [name, schema, fault] of [
    ["manifest", manifestSchema, findManifestProblem],
    ["activity", activitySchema, checkActivity],
  ]
) {
  Deno.test(`the ${name} guard accepts exactly what the published schema does`, () => {
    const published = z.toJSONSchema(schema);
    const sample = schema.parse(sampleOf(published));
    for (const value of [sample, ...spoilt(sample, [...WRONG, ...edgesOf(published)])]) {
      assert.equal(fault(value) === undefined, schema.safeParse(value).success, JSON.stringify(value));
    }
  });
}
