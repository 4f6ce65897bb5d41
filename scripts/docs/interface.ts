import * as z from "zod";
import { kebab } from "../../src/cli/command.ts";
import { allCommands } from "../../src/cli/groups.ts";
import { PERMISSIONS } from "../../src/cli/help.ts";
import { TOOLS } from "../../src/mcp/server.ts";
import { ROUTES } from "../../src/probe/http/app.ts";

/** Where the lines of every release are kept. They are only ever added to. */
export const INTERFACE_FILE = "tests/fixtures/interface.txt";

/** One line for each thing that a program written against keryx can rely on. */
export async function publicInterface(): Promise<string[]> {
  const commands = [...await allCommands(), PERMISSIONS].flatMap(({ name, args = {}, flags = {} }) => [
    `command ${name}`,
    ...Object.keys(args).map((_, at) => `command ${name} <argument ${at + 1}>`),
    ...Object.entries(flags).flatMap(([key, { values = [], aliases = {} }]) =>
      ["", ...values, ...Object.keys(aliases)].map((value) =>
        `command ${name} --${kebab(key)} ${value}`.trimEnd()
      )
    ),
  ]);
  const tools = TOOLS.flatMap(({ name, input }) => [
    `tool ${name}`,
    ...Object.keys(z.toJSONSchema(input, { io: "input" }).properties ?? {}).map((key) =>
      `tool ${name} ${key}`
    ),
  ]);
  return [...commands, ...tools, ...ROUTES.map(({ method, path }) => `route ${method} ${path}`)];
}
