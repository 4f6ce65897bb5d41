import type { ZodType } from "zod";
import { claimSchema } from "./actions/claims.ts";
import { storedReportSchema } from "./delivery/stored_reports.ts";
import { proposalSchema } from "./runs/proposal.ts";
import { skippedSchema } from "./intake/skipped.ts";
import { originSchema } from "./runbooks/origin.ts";
import { ledgerLineSchema, runSchema } from "./runs/records.ts";
import { scriptSchema } from "./runtimes/replay.ts";

export const published: Record<string, ZodType> = {
  "probe-run": runSchema,
  "probe-ledger-line": ledgerLineSchema,
  "probe-outbox-report": storedReportSchema,
  "probe-proposal": proposalSchema,
  "probe-press": claimSchema,
  "probe-skipped-alerts": skippedSchema,
  "probe-runbook-origin": originSchema,
  "probe-replay-script": scriptSchema,
};
