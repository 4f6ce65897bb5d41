// What a report proposes to run, and how a command becomes an argument list.
import { parse } from "unbash";
import * as z from "zod";
import { tryParseJson } from "../../store/jsonl.ts";
import { schemaVersion } from "./records.ts";

const RISKS = ["low", "medium", "high"] as const;
const MAX_STEPS = 5;
const MAX_COMMAND = 500;
export const REMEDIATION_BLOCK = /^[ \t]*(`{3,}|~{3,})[ \t]*remediation[ \t]*\r?\n([^]*?)^[ \t]*\1/im;

const optionalText = z.string().nullish().transform((text) => text ?? "");
const stepSchema = z.looseObject({
  action: optionalText,
  command: z.string().trim().min(1),
  target: optionalText,
  risk: z.string().toLowerCase().pipe(z.enum(RISKS)).catch("medium"),
  rollback: optionalText,
});

export const proposalSchema = z.looseObject({
  schemaVersion,
  id: z.string().regex(/^\w+$/),
  session_key: z.string(),
  created_at: z.number(),
  status: z.enum(["proposed", "running", "executed", "failed", "rejected", "expired"]),
  steps: z.array(stepSchema),
  /** A step is listed before it starts, with a null `exit` until its end is known. */
  results: z.array(
    z.looseObject({ command: z.string(), exit: z.number().nullable(), ms: z.number(), output: z.string() }),
  ).default([]),
  approved_at: z.number().nullish(),
  approved_by: z.string().optional(),
  approved_note: z.string().nullish(),
  /** The claim of the press that approved it. */
  approved_press: z.string().optional(),
  executed_at: z.number().nullish(),
  resolved_at: z.number().nullish(),
  error: z.string().optional(),
  interrupted: z.looseObject({ ran: z.array(z.string()), not_run: z.array(z.string()) }).optional(),
});
export type Proposal = z.infer<typeof proposalSchema>;

export const listCommands = (steps: Proposal["steps"]) => steps.map(({ command }) => command);

/** The words of one plain command, with quotes removed. Undefined for anything that would need a shell. */
export function parseArgv(command: string): string[] | undefined {
  // Invisible characters could make the label say something else than what runs.
  if (/[`\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(command)) return undefined;
  const { commands: [statement, ...more], errors } = parse(command);
  const only = statement?.command;
  if (errors?.length || more.length || only?.type !== "Command" || !only.name) return undefined;
  if (only.prefix.length || only.redirects.length || only.end < command.trimEnd().length) return undefined;
  const argv: string[] = [];
  for (const word of [only.name, ...only.args]) {
    if (word.type !== "Word") return undefined;
    const parts = (word.parts ?? []).flatMap((part) =>
      "parts" in part ? [part, ...part.parts ?? []] : [part]
    );
    if (!parts.every(({ type }) => ["Literal", "SingleQuoted", "DoubleQuoted", "Glob"].includes(type))) {
      return undefined;
    }
    argv.push(word.value);
  }
  return /^-|=/.test(argv[0]!) ? undefined : argv;
}

/** The steps in a report's first `remediation` block. A block that cannot run as written is refused whole. */
export function proposedSteps(report: string): { steps?: Proposal["steps"]; refused?: string } {
  const block = REMEDIATION_BLOCK.exec(report)?.[2];
  if (block === undefined) return {};
  const steps = z.array(stepSchema).safeParse(tryParseJson(block)).data;
  if (!steps) return { refused: "the block is not a JSON array of steps with a command each" };
  if (steps.length > MAX_STEPS) return { refused: `it has more than ${MAX_STEPS} steps` };
  for (const [at, { command }] of steps.entries()) {
    if (command.length > MAX_COMMAND) {
      return { refused: `command ${at + 1} is over ${MAX_COMMAND} characters` };
    }
    if (command.includes("[redacted:")) return { refused: `command ${at + 1} holds a secret` };
    if (!parseArgv(command)) return { refused: `command ${at + 1} needs a shell` };
  }
  return steps.length ? { steps } : {};
}

/** Every command, whole: a button must say all that it will run. */
export function approvalLabel({ steps }: Proposal): string {
  const risk = RISKS.findLast((level) => steps.some((step) => step.risk === level));
  return `Approve (${risk} risk): ${listCommands(steps).join(" → ")}`;
}
