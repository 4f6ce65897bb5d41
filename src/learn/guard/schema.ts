// Apart from the readers, which the guard hook loads without zod.
import * as z from "zod";
import { MODES } from "../../knowledge/condition.ts";
import { conditionSchema, timestamp } from "../../knowledge/lesson.ts";

export const guardIndexSchema = z.looseObject({
  schemaVersion: z.literal(1),
  /** The size in bytes of the log of acceptances, when the index was made. */
  decided: z.number().int().min(0),
  lessons: z.array(z.looseObject({ id: z.string(), condition: conditionSchema })),
});

export const guardEventSchema = z.looseObject({
  schemaVersion: z.literal(1),
  at: timestamp,
  sessionId: z.string(),
  agentId: z.string().optional(),
  action: z.enum([...MODES, "repeat", "forget"]),
  lesson: z.string().optional(),
  /** Tells one denied call of a session from another. */
  call: z.string().optional(),
  /** The client's id for the call, where several processes may judge it. */
  toolUseId: z.string().optional(),
});
