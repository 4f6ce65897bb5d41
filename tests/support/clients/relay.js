// Runs inside the network namespace, and keeps it alive until its input closes.
// Usage: relay.js (<port> <socket file>)... Passes connections to each loopback port on to its socket file.
import net from "node:net";
import process from "node:process";

export function relay(address) {
  return net.createServer({ allowHalfOpen: true }, (near) => {
    const far = net.connect({ ...address, allowHalfOpen: true });
    for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to);
  });
}

if (import.meta.main) {
  for (let at = 0; at < Deno.args.length; at += 2) {
    const [port, path] = Deno.args.slice(at);
    await new Promise((resolve) => relay({ path }).listen(Number(port), "127.0.0.1", resolve));
  }
  console.log("ready");
  process.stdin.on("end", () => process.exit()).resume();
}
