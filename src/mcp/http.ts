import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import { sameSecret } from "../store/digest.ts";
import { createServer } from "./server.ts";
import type { Connection } from "./tool.ts";

/** Answers at `/mcp`. The Host and Origin checks keep out web pages; the token keeps out other local users. */
export function httpHandler(
  connection: Connection,
  token: string,
): (request: Request) => Response | Promise<Response> {
  const handler = createMcpHandler(() => createServer(connection));
  return (request) => {
    const rejected = hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
      originValidationResponse(request, localhostAllowedOrigins());
    if (rejected) return rejected;
    const given = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
    if (!sameSecret(given, token)) {
      const error = "Send the token as `Authorization: Bearer <token>`";
      return Response.json({ error }, { status: 401, headers: { "www-authenticate": "Bearer" } });
    }
    if (new URL(request.url).pathname === "/mcp") return handler.fetch(request);
    return Response.json({ error: "The endpoint is /mcp" }, { status: 404 });
  };
}
