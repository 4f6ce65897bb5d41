import { ledgerSchema, sharedCopiesSchema } from "./ledger.ts";
import { manifestSchema } from "./scope.ts";

export const published = {
  "integrations-ledger": ledgerSchema,
  "shared-copies": sharedCopiesSchema,
  "metaproject": manifestSchema,
};
