import fs from "node:fs";
import { join } from "node:path";
import { KERYX } from "../../support/scratch.js";

export const install = (scratch, runtime, surface, more = "", options) =>
  scratch.json(`integrations install --runtime ${runtime} --surface ${surface} ${more}`, options);

export const uninstall = (scratch, runtime, surface = "all", more = "") =>
  scratch.json(`integrations uninstall --runtime ${runtime} --surface ${surface} ${more}`);

/** The names of the checks that `integrations doctor` fails. */
export async function failedChecks(scratch, options) {
  const { stdout } = await scratch.run("integrations doctor --json", options);
  return JSON.parse(stdout).findings.map(({ check }) => check);
}

export const readJson = (scratch, path) => JSON.parse(scratch.read(path).replace(/^\ufeff/, ""));

export function seedSkill(scratch, dir, description = "Ships a release") {
  scratch.write(
    `${dir}/SKILL.md`,
    `---\nname: ${dir.split("/").at(-1)}\ndescription: ${description}\n---\nSteps.\n`,
  );
}

/** An environment in which `keryx` is on PATH. */
export function withKeryxOnPath(scratch) {
  const bin = join(scratch.dir, "bin");
  scratch.write(join(bin, "keryx"), `#!/bin/sh\nexec '${KERYX}' "$@"\n`, 0o755);
  return { env: { PATH: `${bin}:${scratch.env.PATH}` } };
}

/** What `git add -A` would commit outside keryx's own folder. */
export function wouldCommit(scratch, options) {
  return scratch.git("add -A --dry-run", options).split("\n").map((line) => line.slice(5, -1))
    .filter((path) => path && !path.startsWith(".metaproject/"));
}

export const isLink = (scratch, path) => fs.lstatSync(scratch.path(path)).isSymbolicLink();

/** How often the text stands in a session's last request to the model. */
export const timesSent = ({ requests }, text) => JSON.stringify(requests.at(-1).body).split(text).length - 1;

export function storedEvents(scratch) {
  const lines = Object.values(scratch.tree(".metaproject/data/learning/observations")).join("").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
