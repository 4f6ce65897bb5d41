import { journalSchema } from "../store/journal_record.ts";
import { registrySchema } from "./external/registry.ts";
import { manifestSchema } from "./format/manifest.ts";
import { ledgerSchema } from "./install/ledger.ts";
import { lockSchema } from "./lock/lock.ts";

export const published = {
  "portable-bundle": manifestSchema,
  "applied-state": ledgerSchema,
  "lock": lockSchema,
  "external-imports": registrySchema,
  "journal": journalSchema,
};
