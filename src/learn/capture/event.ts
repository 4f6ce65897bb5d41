// Types only. The hook loads no zod, so schema.ts states the stored format and these are drawn from it.
import type * as z from "zod";
import type { factsSchema, observationSchema } from "./schema.ts";

export type { Activity, EventName } from "../../clients/activity.ts";
export type Observation = z.infer<typeof observationSchema>;
export type Facts = z.infer<typeof factsSchema>;
export type TestRun = NonNullable<Facts["test"]>;
export type Diagnostic = NonNullable<Facts["diagnostics"]>[number];
export type CallError = NonNullable<Facts["error"]>;
