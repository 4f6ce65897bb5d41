import { trustEntrySchema, trustRecordSchema } from "./trust_schemas.ts";

export const published = { "project-record": trustRecordSchema, "project-trust-entry": trustEntrySchema };
