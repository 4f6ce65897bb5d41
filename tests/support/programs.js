// What some tests need of the machine. Where it is missing they are skipped aloud, but in CI they fail.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { DIST, IN_CI } from "../../scripts/paths.ts";
import { condaTool } from "../../scripts/tools.ts";

const isOnPath = (program) =>
  Deno.env.get("PATH").split(delimiter).some((dir) => fs.existsSync(join(dir, program)));
const succeeds = (line) => spawnSync("sh", ["-c", line]).status === 0;

/** Each program with its Debian package. */
const PACKAGES = {
  chromium: "chromium",
  curl: "curl",
  fish: "fish",
  node: "nodejs",
  npm: "npm",
  pgrep: "procps",
  "prometheus-alertmanager": "prometheus-alertmanager",
  prometheus: "prometheus",
  promtool: "prometheus",
  ps: "procps",
  setpriv: "util-linux",
  shellcheck: "shellcheck",
  "ssh-keygen": "openssh-client",
  "systemd-analyze": "systemd",
  zip: "zip",
  zsh: "zsh",
};

/** A user keeps their own id inside, since a workspace knows its members by that. */
export const UNSHARE_NETWORK = [
  "unshare",
  "-n",
  ...Deno.uid() === 0 ? [] : ["--map-current-user", "--keep-caps"],
];

const NEEDS = {
  ...Object.fromEntries(
    Object.entries(PACKAGES).map(([program, name]) => [
      program,
      { isMet: () => isOnPath(program), remedy: `install it (on Debian: apt install ${name})` },
    ]),
  ),
  micromamba: {
    isMet: () => isOnPath("micromamba"),
    remedy: "install it (it fetches conda-forge's programs)",
  },
  pwsh: {
    isMet: () => isOnPath("pwsh") || isOnPath("micromamba"),
    remedy: "install PowerShell, or micromamba, which fetches it",
  },
  "network namespaces": {
    isMet: () => succeeds(`PATH="$PATH:/usr/sbin:/sbin" ${UNSHARE_NETWORK.join(" ")} ip link set lo up`),
    remedy: "use Linux with util-linux and iproute2, and allow user namespaces",
  },
  "mount namespaces": {
    isMet: () => succeeds("unshare --user --map-root-user --mount mount -t tmpfs none /tmp"),
    remedy: "use Linux with util-linux, and allow user namespaces",
  },
  "a compiled binary": {
    isMet: () => !succeeds(`head -c 2 '${join(DIST, "keryx")}' | grep -q '#!'`),
    remedy: "let Deno download its runtime, or install micromamba",
  },
};

/** A real client is installed from npm into `.cache/`, and runs cut off from the network. */
export const REAL_CLIENT = ["npm", "network namespaces"];

/** For a test that needs `pwsh`. */
export const findPowerShell = () => isOnPath("pwsh") ? "pwsh" : condaTool("powershell=7.6.6", "pwsh");

const checked = new Map();

/** Says what is missing and how to get it, or returns undefined if every need is met. */
function describeMissing(needs) {
  const missing = needs.filter((need) => {
    if (!checked.has(need)) checked.set(need, NEEDS[need].isMet());
    return !checked.get(need);
  });
  if (missing.length > 0) return missing.map((need) => `needs ${need}: ${NEEDS[need].remedy}`).join("; ");
}

/** The test as it is if its needs are met. Otherwise it is skipped, or in CI made to fail. */
export function withNeeds(needs, test) {
  const missing = !test.ignore && describeMissing(needs);
  if (!missing) return test;
  if (IN_CI) return { ...test, fn: () => Promise.reject(new Error(`This test ${missing}`)) };
  console.warn(`SKIPPED: "${test.name}" ${missing}`);
  return { ...test, ignore: true };
}
