// `add` from a local git URL beside `skills add`, and the syncs that have nothing to do, on a public catalog.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { againstB, partsOfB, placeIn, skillsAdd, unpackCatalog } from "./catalog.ts";
import { type Benchmark, invoke, KERYX, race } from "./measure.ts";

const NEW_PROJECT = [["git", "init", "-q"], [KERYX, "init"]];
const CONNECT = [
  KERYX,
  ..."integrations install --runtime claude --surface skills --scope shared".split(" "),
];

const benchmark: Benchmark = async (dir) => {
  const catalog = await unpackCatalog(dir);
  if (!catalog) return [];
  const commit = "git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com " +
    "commit -q -m catalog && git gc -q";
  await invoke({ argv: ["sh", "-c", commit], cwd: catalog });
  const url = pathToFileURL(catalog).href;

  // Each round's `add` starts with an empty cache, and leaves the project that the syncs after it look at.
  const [alone, connected] = [placeIn(join(dir, "alone")), placeIn(join(dir, "connected"))];
  const times = await race({
    ...partsOfB(catalog),
    skills: placeIn(join(dir, "peer")).installer(await skillsAdd(url), NEW_PROJECT.slice(0, 1)),
    add: alone.installer([KERYX, "add", url], NEW_PROJECT),
    sync: { run: () => alone.run(KERYX, "sync") },
    check: { run: () => alone.run(KERYX, "sync", "--check") },
    addConnected: connected.installer([KERYX, "add", url], [...NEW_PROJECT, CONNECT]),
    syncConnected: { run: () => connected.run(KERYX, "sync") },
    checkConnected: { run: () => connected.run(KERYX, "sync", "--check") },
  }, 7);

  const peer = { against: "`skills add`", baseline: times.skills, unit: "ms", atMost: 1 };
  const b = { ...againstB(times), atMost: 2 };
  return ([["", ""], ["Connected", ", with copies for Claude Code"]] as const).flatMap(([key, how]) => [
    { name: `\`add\` with its audit${how}`, value: times[`add${key}`], ...peer },
    { name: `\`sync\` with nothing to do${how}`, value: times[`sync${key}`], ...b },
    { name: `\`sync --check\`${how}`, value: times[`check${key}`], ...b },
  ]);
};

export default benchmark;
