import { Refusal } from "../../refusal.ts";
import { withDeadline } from "../../store/timers.ts";
import { openModel } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

/** More than any answer needs, since a local model may think first. */
const ANSWER_TOKENS = 4096;

export interface Question {
  system: string;
  prompt: string;
  /** For the whole call, retries included. Default two minutes. */
  timeoutMs?: number;
}

/** Asks one question, without tools, and returns the answer's text. Every failure is a `Refusal`. */
export async function complete(settings: ModelSettings, question: Question): Promise<string> {
  const { system, prompt, timeoutMs = 120_000 } = question;
  const messages = [{ role: "user" as const, content: prompt }];
  const request = { system, messages, maxTokens: ANSWER_TOKENS, retries: 2 };
  const late = new Refusal(
    "model-timeout",
    `The model gave no answer within ${timeoutMs / 1000} s`,
    "Try again.",
  );
  const reply = await withDeadline(
    timeoutMs,
    late,
    (signal) => openModel(settings).reply({ ...request, signal }),
  );
  if (reply.stop !== "length" || reply.message.content.trim()) return reply.message.content;
  const message = "The model used up its output limit on thinking, and gave no answer";
  throw new Refusal("model-error", message, "Try again, or choose a model that thinks less.");
}
