// Bundles beside `tar` and two installers that check nothing, on a public catalog.
import { cpSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { npmTool } from "../tools.ts";
import { againstB, partsOfB, placeIn, SHELVES, skillsAdd, unpackCatalog } from "./catalog.ts";
import { type Benchmark, type Contender, type Figure, invoke, KERYX, peakMemory, race } from "./measure.ts";

/** Export, verify and import of a project that holds the catalog `copies` times. */
async function contendersFor(
  dir: string,
  copies: number,
): Promise<Record<"export" | "verify" | "import", Contender>> {
  const source = join(dir, `source-${copies}`);
  for (let copy = 0; copy < copies; copy++) {
    for (const shelf of SHELVES) {
      for (const name of readdirSync(join(dir, "catalog", shelf))) {
        const to = join(source, ".metaproject", shelf, copy ? `${copy}-${name}` : name);
        cpSync(join(dir, "catalog", shelf, name), to, { recursive: true });
      }
    }
  }
  const { installer } = placeIn(dir);
  // A home that no import empties, or each export would be the first command in its project.
  const env = { HOME: join(dir, "exporter") };
  mkdirSync(env.HOME, { recursive: true });
  const [bundle, out] = [`${source}.tar.gz`, join(dir, "out.tar.gz")];
  const exportTo = (path: string) =>
    invoke({ argv: [KERYX, "bundle", "export", "--scope", "project", path], cwd: source, env });
  await exportTo(bundle);
  return {
    export: { prepare: () => rmSync(out, { force: true }), run: () => exportTo(out) },
    verify: { run: () => invoke({ argv: [KERYX, "bundle", "verify", bundle], cwd: dir, env }) },
    import: installer([KERYX, "bundle", "import", bundle]),
  };
}

/** The time and memory that it takes to refuse an archive of 300 files of 1 MiB of zeros. */
async function refusalFigures(dir: string): Promise<Figure[]> {
  const make =
    "mkdir bomb && for n in $(seq 300); do truncate -s 1M bomb/$n; done && tar czf bomb.tar.gz bomb";
  await invoke({ argv: ["sh", "-c", make], cwd: dir });
  const script = '"$0" bundle verify bomb.tar.gz 2>&1 | grep -q archive-too-large';
  const refusing = { argv: ["sh", "-c", script, KERYX], cwd: dir, env: placeIn(dir).env };
  const { time } = await race({ time: { run: () => invoke(refusing) } }, 3);
  const name = "Refuse an archive past the limits";
  return [
    { name, value: time, against: "the bound", baseline: 2000, unit: "ms", atMost: 1 },
    { name, value: await peakMemory(refusing), against: "the bound", baseline: 200, unit: "MB", atMost: 1 },
  ];
}

const benchmark: Benchmark = async (dir) => {
  const catalog = await unpackCatalog(dir);
  if (!catalog) return refusalFigures(dir);
  const { installer } = placeIn(dir);
  const openskills = await npmTool("openskills@1.5.0", "openskills");
  const small = await race({
    ...await contendersFor(dir, 1),
    ...partsOfB(catalog),
    skills: installer(await skillsAdd(catalog)),
    openskills: installer([openskills, "install", join(catalog, "skills"), "--yes"]),
  }, 7);
  const large = await race(await contendersFor(dir, 10), 3);

  const b = againstB(small);
  const importing = { name: "Import with its audit", value: small.import, unit: "ms" };
  return [
    { name: "Export the catalog", value: small.export, ...b, atMost: 2 },
    { name: "Verify it", value: small.verify, ...b, atMost: 2 },
    { ...importing, ...b, atMost: 5 },
    { ...importing, against: "`skills add`", baseline: small.skills, atMost: 1 },
    { ...importing, against: "`openskills install`", baseline: small.openskills },
    ...(["export", "verify", "import"] as const).map((verb) => (
      {
        name: `\`bundle ${verb}\`, ten times the files`,
        value: large[verb],
        against: "once",
        baseline: small[verb],
        unit: "ms",
        atMost: 12,
      }
    )),
    ...await refusalFigures(dir),
  ];
};

export default benchmark;
