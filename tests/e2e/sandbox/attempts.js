// Takes the place of a command's body in a build that only the sandbox test makes. It calls the runtime
// directly, so none of keryx's own checks can be what refuses.

const immediate = (outside) => ({
  read: () => Deno.readTextFileSync(`${outside}/private.txt`),
  write: () => Deno.writeTextFileSync(`${outside}/planted.txt`, ""),
  run: () => new Deno.Command(`${outside}/program`, { clearEnv: true }).outputSync(),
  env: () => Deno.env.get("HOME"),
});

const outcome = (error) => /^Requires \w+ access/.test(error.message) ? "denied" : error.message;

export async function attempt({ outside, port }) {
  const attempts = {
    ...immediate(outside),
    net: async () => (await Deno.connect({ hostname: "127.0.0.1", port })).close(),
    async escalate() {
      await Deno.permissions.request({ name: "read", path: outside });
      Deno.readTextFileSync(`${outside}/private.txt`);
    },
  };
  const outcomes = {};
  for (const [name, act] of Object.entries(attempts)) {
    try {
      await act();
      outcomes[name] = "allowed";
    } catch (error) {
      outcomes[name] = outcome(error);
    }
  }
  return outcomes;
}

/** Those that need no waiting. */
export function attemptAtOnce({ outside }) {
  return Object.fromEntries(
    Object.entries(immediate(outside)).map(([name, act]) => {
      try {
        act();
        return [name, "allowed"];
      } catch (error) {
        return [name, outcome(error)];
      }
    }),
  );
}

/** The entries of a printed grant that the runtime does not really grant. */
export function notGranted({ read, write, net, run }) {
  return [
    ...read.map((path) => ({ name: "read", path })),
    ...write.map((path) => ({ name: "write", path })),
    ...net.map((host) => ({ name: "net", host })),
    ...run.map((command) => ({ name: "run", command })),
  ].filter((permission) => Deno.permissions.querySync(permission).state !== "granted");
}
