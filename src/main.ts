// The hooks run on every tool call, so they skip the parser and the worker and load only their own bundle.

interface Bundles {
  observe_hook: typeof import("./hooks/observe.ts");
  context_hook: typeof import("./hooks/context.ts");
  guard_hook: typeof import("./hooks/guard.ts");
  launch: typeof import("./cli/launch.ts");
}

/** By a computed name: `deno run` reads every file that a literal one can reach before it runs anything. */
function load<Name extends keyof Bundles>(name: Name): Promise<Bundles[Name]> {
  return import(import.meta.resolve(`./${name}.js`));
}

const [group, verb, ...rest] = Deno.args;
const isHook = group === "learn" && rest.some((arg) => arg === "--hook" || arg.startsWith("--hook=")) &&
  !rest.some((arg) => arg === "--help" || arg === "-h");

// A bare `learn context` is how other clients' start-up scripts get the lessons, so it is as quick.
const isBareContext = group === "learn" && verb === "context" && rest.length === 0;

if (isBareContext || (isHook && (verb === "observe" || verb === "context" || verb === "guard"))) {
  // A hook shows no stack, and meets an error for each optional file that is absent.
  Error.stackTraceLimit = 0;
  try {
    const { runHook } = await load(`${verb}_hook`);
    await runHook(rest);
  } finally {
    // Whatever happens, a hook must not disturb the client that called it.
    Deno.exit(0);
  }
}

const { launch } = await load("launch");
Deno.exit(await launch(Deno.args));
