import { join } from "node:path";
import { UNSHARE_NETWORK } from "../programs.js";
import { until } from "../wait.js";
import { relay } from "./relay.js";

/**
 * Makes a network namespace that has only loopback, where only the given servers' ports answer.
 * Returns the words to put before a command to run it there. The command keeps its process id, signals and
 * terminal. The namespace ends with the test. Needs util-linux, iproute2, and root or user namespaces.
 */
export async function isolate(scratch, ...servers) {
  const relays = await Promise.all(servers.map(async ({ port }) => {
    const socket = join(scratch.dir, `mock-${crypto.randomUUID().slice(0, 8)}.sock`);
    const outside = relay({ host: "127.0.0.1", port: Number(port) }).unref();
    await new Promise((resolve) => outside.listen(socket, resolve));
    return { outside, words: [`${port}`, socket] };
  }));

  const isRoot = Deno.uid() === 0;
  const { child, seen } = scratch.start([
    ...UNSHARE_NETWORK,
    ...["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"],
    ...[
      Deno.execPath(),
      "run",
      "-A",
      "--no-config",
      join(import.meta.dirname, "relay.js"),
      ...relays.flatMap(({ words }) => words),
    ],
  ], { stdin: null, env: { DENO_DIR: join(scratch.dir, "deno"), DENO_NO_UPDATE_CHECK: "1" } });
  child.on("exit", () => relays.forEach(({ outside }) => outside.close()));
  await until(() => {
    if (child.exitCode !== null) throw new Error(`Could not make a network namespace: ${seen.stderr}`);
    return seen.stdout.includes("ready");
  });
  return ["nsenter", "-t", `${child.pid}`, "-n", ...(isRoot ? [] : ["-U", "--preserve-credentials"]), "--"];
}
