// Runs one keryx command from the current source, in the folder where the task was called. Compiles nothing.
import { join } from "node:path";
import { buildScript } from "./build.ts";
import { DIST } from "./paths.ts";

const program = await buildScript(join(DIST, "dev"));
const keryx = new Deno.Command(program, { args: Deno.args, cwd: Deno.env.get("INIT_CWD") }).spawn();
Deno.exit((await keryx.status).code);
