import { CLIENT_IDS, type ClientId, findClientId } from "../../clients/registry.ts";
import { httpHandler } from "../../mcp/http.ts";
import { serveOverStdio } from "../../mcp/stdio.ts";
import { randomHex } from "../../store/digest.ts";
import { Refusal, UsageError } from "../../refusal.ts";
import type { Context } from "../command.ts";

const MIN_TOKEN_LENGTH = 16;

function clientFromEnv({ env }: Context): ClientId | undefined {
  if (!env.KERYX_HARNESS) return undefined;
  const id = findClientId(env.KERYX_HARNESS);
  if (id) return id;
  throw new UsageError(
    `KERYX_HARNESS names no client: ${env.KERYX_HARNESS}`,
    `Use one of: ${CLIENT_IDS.join(", ")}.`,
  );
}

async function serveOverHttp(context: Context, client: ClientId | undefined, port: number): Promise<void> {
  const given = context.env.KERYX_MCP_TOKEN;
  if (given !== undefined && given.length < MIN_TOKEN_LENGTH) {
    throw new UsageError(
      `KERYX_MCP_TOKEN has fewer than ${MIN_TOKEN_LENGTH} characters`,
      "Lengthen it, or unset it.",
    );
  }
  if (port > 65535) throw new UsageError(`${port} is not a port`, "Give --port a number up to 65535.");
  const token = given ?? randomHex(24);
  const onListen = ({ port }: { port: number }) =>
    context.out.note(`${given ? "" : `Token: ${token}\n`}Listening on http://127.0.0.1:${port}/mcp`);
  try {
    const handler = httpHandler({ host: context, client, transport: "http" }, token);
    await Deno.serve({ hostname: "127.0.0.1", port, onListen }, handler).finished;
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    throw new Refusal("port-in-use", `Port ${port} is taken`, "Choose another with --port.");
  }
}

export function serve(
  input: { harness?: ClientId; http: boolean; port: number },
  context: Context,
): Promise<void> {
  const client = input.harness ?? clientFromEnv(context);
  if (input.http) return serveOverHttp(context, client, input.port);
  return serveOverStdio(
    { host: context, client, transport: "stdio" },
    ({ message }) => context.out.note(message),
  );
}
