import type * as z from "zod";
import type { ClientId } from "../clients/registry.ts";
import type { Host } from "../store/host.ts";

/** What is fixed when the server starts. No argument of a call can change it. */
export interface Connection {
  host: Host;
  client?: ClientId;
  transport: "stdio" | "http";
}

/** What the client sent beside a call's arguments. */
export type CallMeta = Readonly<Record<string, unknown>>;

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  readOnly: boolean;
  /** The result goes to the client as JSON. A thrown `Refusal` becomes an error result. */
  call(input: never, connection: Connection, meta: CallMeta): unknown;
}

/** One zod schema gives the argument type, its validation and the JSON Schema that clients see. */
export function tool<S extends z.ZodObject>(
  definition: Omit<Tool, "input" | "call"> & {
    input: S;
    call(input: z.output<S>, connection: Connection, meta: CallMeta): unknown;
  },
): Tool {
  return definition;
}
