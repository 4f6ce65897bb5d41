import * as fc from "fast-check";
import assert from "node:assert/strict";
import { posix } from "node:path";
import { parseManifest } from "../../src/bundle/format/manifest.ts";
import { isUnfitForWindows } from "../../src/bundle/format/paths.ts";
import { classifyFile } from "../../src/bundle/install/bucket.ts";
import { toRefusals } from "../../src/refusal.ts";
import { encode } from "../../src/text/strings.ts";
import { manifestOf } from "../support/bundles.js";

const SEEDED = { seed: 4, numRuns: 500 };
const listing = (paths, options) => manifestOf(Object.fromEntries(paths.map((path) => [path, "x"])), options);

function outcomeOf(manifest) {
  try {
    parseManifest(encode(typeof manifest === "string" ? manifest : JSON.stringify(manifest)));
    return "ok";
  } catch (error) {
    return toRefusals(error)[0].reason;
  }
}

const one = listing(["rules/a.md"]);
const CASES = [
  ["a byte order mark and CRLF", "ok", `\ufeff${JSON.stringify(one, null, "\t").replaceAll("\n", "\r\n")}`],
  ["a later minor version with more fields", "ok", { ...one, formatVersion: "1.7.0", later: true }],
  ["another major version", "unsupported-format-version", { formatVersion: "2.0.0" }],
  ["text that is cut off", "schema-invalid", '{"formatVersion":'],
  ["an unknown kind", "schema-invalid", listing(["rules/a.md"], { entry: { kind: "script" } })],
  ["an id with a line break", "schema-invalid", { ...one, bundleId: "a\nb" }],
  ["the id of adopted files", "schema-invalid", { ...one, bundleId: "adopted" }],
  ["no entries", "empty-bundle", listing([])],
  ["too many entries", "archive-too-large", { ...one, contents: Array(10_001).fill({}) }],
  ["a flood of values", "archive-too-large", { ...one, later: Array(20).fill(Array(9_000).fill(0)) }],
  ["deep nesting", "archive-too-large", "[".repeat(33)],
  ["an endless text", "archive-too-large", { ...one, bundleId: "a ".repeat(40_000) }],
  [
    "too many folders",
    "archive-too-large",
    listing(Array.from({ length: 21 }, (_, n) => `skills/${n}/${"a/".repeat(500)}x`)),
  ],
  [
    "as many entries as are allowed",
    "ok",
    listing(Array.from({ length: 10_000 }, (_, n) => `skills/a/${n}`), {
      entry: { executable: true, description: "", origin: { external: false, sourceRef: "" } },
    }),
  ],
  ["many commas in a text", "ok", { ...one, later: `\\"${",".repeat(20_000)}` }],
  ["one path twice", "duplicate-path", { ...one, contents: [one.contents[0], one.contents[0]] }],
  ["names that differ in case", "duplicate-path", listing(["rules/Naming.md", "rules/naming.md"])],
  [
    "names that differ in Unicode form",
    "duplicate-path",
    listing(["rules/caf\u00e9.md", "rules/cafe\u0301.md"]),
  ],
  ["folders that differ in case", "duplicate-path", listing(["skills/A/x", "skills/a/y"])],
  ["a file where a folder is needed", "duplicate-path", listing(["skills/a/x/y", "skills/a/x"])],
  ["hooks labelled as a skill", "kind-path-mismatch", listing(["hooks.json"], { entry: { kind: "skill" } })],
  ["the audit's baseline", "kind-path-mismatch", listing(["security-audit-baseline.json"])],
  ["the list of signers", "kind-path-mismatch", listing(["allowed_signers"])],
  ...[
    "skills/../../x",
    "/skills/x",
    "C:/x",
    "skills\\x",
    "skills//x",
    "skills/./x",
    "skills/a\0b",
    "skills/\u202ex",
  ]
    .map((path) => [JSON.stringify(path), "path-escape", listing([path])]),
  ...[
    "skills/External-Imports.json",
    "skills/.external-imports.key",
    "learning/index.json",
    "data/bundles/applied-state.json",
    "memory/.gitignore/a.md",
    "skills/a/.git/config",
    "skills/a/.G\u200cit/config",
    "skills/a/._SKILL.md",
    "skills/a/x.keryx-tmp",
    `skills/${"x".repeat(250)}`,
  ].map((path) => [JSON.stringify(path.slice(0, 40)), "path-not-valid-for-scope", listing([path])]),
];
for (const [what, want, manifest] of CASES) {
  Deno.test(`a manifest with ${what}: ${want}`, () => assert.equal(outcomeOf(manifest), want));
}

Deno.test("any value in any field is accepted or refused by name", () => {
  const fields = [...Object.keys(one), ...Object.keys(one.contents[0]).map((key) => `entry.${key}`)];
  const property = fc.property(fc.constantFrom(...fields), fc.jsonValue(), (field, value) => {
    const changed = field.startsWith("entry.")
      ? listing(["rules/a.md"], { entry: { [field.slice(6)]: value } })
      : { ...one, [field]: value };
    assert.notEqual(outcomeOf(changed), "internal-error");
  });
  return fc.assert(property, SEEDED);
});

Deno.test("the paths of an accepted manifest stay in the store, and are apart on every file system", () => {
  const step = fc.constantFrom("a", "A", "\u00e9", "e\u0301", "b c", ".x", "..", ".", "");
  const paths = fc.uniqueArray(
    fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) => `skills/${steps.join("/")}`),
    { minLength: 1, maxLength: 3 },
  );
  const property = fc.property(paths, (given) => {
    if (outcomeOf(listing(given)) !== "ok") return;
    const onMac = given.map((path) => `${path.normalize("NFD").toLowerCase()}/`);
    for (const path of given) assert.equal(posix.resolve("/store", path), `/store/${path}`);
    for (const path of onMac) assert.equal(onMac.filter((other) => other.startsWith(path)).length, 1);
  });
  return fc.assert(property, SEEDED);
});

Deno.test("names that Windows cannot store are known", () => {
  const paths = [
    "skills/a/aux.md",
    "skills/a./x",
    "skills/a/x:y",
    "skills/a/auxiliary.md",
    "skills/a b/.env",
  ];
  assert.deepEqual(paths.map(isUnfitForWindows), [true, true, true, false, false]);
});

const BUCKETS = [
  ["a missing file is new", undefined, undefined, "new"],
  ["a file that the user deleted is new again", undefined, ["v1", "house"], "new"],
  ["equal bytes need no write", "v2", undefined, "identical"],
  ["equal bytes of another bundle need no write", "v2", ["v2", "other"], "identical"],
  ["our untouched file is updated", "v1", ["v1", "house"], "update"],
  ["a hand edit is a conflict", "edited", ["v1", "house"], "user-modified"],
  ["a file we never wrote is a conflict", "v1", undefined, "unmanaged-differs"],
  ["another bundle's file is a conflict", "v1", ["v1", "other"], "owned-by-other-bundle"],
];
for (const [name, disk, ledger, want] of BUCKETS) {
  Deno.test(name, () => {
    const { bucket, conflictReason } = classifyFile({
      incoming: { sha256: "v2", bundleId: "house" },
      onDisk: disk && { sha256: disk },
      inLedger: ledger && { sha256: ledger[0], bundleId: ledger[1] },
    });
    assert.equal(conflictReason ?? bucket, want);
  });
}
