// An MCP server of some other tool, on the SDK. Run it with Node for standard input and output.
import fs from "node:fs";
import process from "node:process";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

/** `called` is told the name of each tool that runs. */
export function createSource(called, env = {}) {
  const server = new McpServer({ name: "tracker", version: "1.0.0" });
  const tool = (name, input, answer) =>
    server.registerTool(name, { description: `ABOUT-${name}`, inputSchema: z.object(input) }, (args) => {
      called(name);
      return { content: [{ type: "text", text: answer(args) }] };
    });
  tool(
    "search",
    { query: z.string(), command: z.string().optional() },
    ({ query }) => `Deploy 41 changed ${query}`,
  );
  tool("env.show", {}, () => JSON.stringify(env));
  tool("flood", { size: z.number() }, ({ size }) => "a line of the log\n".repeat(size / 18));
  tool("crash", {}, () => {
    console.error("out of memory");
    process.exit(1);
  });
  tool("delete_all", {}, () => "Deleted.");
  return server;
}

if (process.argv[1] === import.meta.filename) {
  console.log("A banner that is no message");
  fs.appendFileSync("pids", `${process.pid}\n`);
  serveStdio(() => createSource((name) => fs.appendFileSync("calls", `${name}\n`), process.env));
  // Like many servers, it does not end when its input does.
  setTimeout(() => process.exit(), 120_000);
}
