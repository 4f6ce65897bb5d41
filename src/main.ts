// The hooks run on every tool call, so they skip the parser and the worker and load only their own code.
const [group, verb, ...rest] = Deno.args;
const isHook = group === "learn" && rest.some((arg) => /^--hook(=|$)/.test(arg)) &&
  !rest.some((arg) => arg === "--help" || arg === "-h");

// A bare `learn context` is how other clients' start-up scripts get the lessons, so it is as quick.
const isBareContext = group === "learn" && verb === "context" && rest.length === 0;

if (isBareContext || (isHook && (verb === "observe" || verb === "context"))) {
  try {
    const { runHook } = verb === "observe"
      ? await import("./hooks/observe.ts")
      : await import("./hooks/context.ts");
    await runHook(rest);
  } finally {
    // Whatever happens, a hook must not disturb the client that called it.
    Deno.exit(0);
  }
}

const { launch } = await import("./cli/launch.ts");
Deno.exit(await launch(Deno.args));
