import { Refusal } from "../../refusal.ts";
import { openModel } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

export interface Question {
  system: string;
  prompt: string;
  /** Default 4096. */
  maxTokens?: number;
  /** For the whole call, retries included. Default two minutes. */
  timeoutMs?: number;
}

/** Asks one question, without tools, and returns the answer's text. Every failure is a `Refusal`. */
export async function complete(settings: ModelSettings, question: Question): Promise<string> {
  const { system, prompt, maxTokens = 4096, timeoutMs = 120_000 } = question;
  const stop = new AbortController();
  const late = `The model gave no answer within ${timeoutMs / 1000} s`;
  const timer = setTimeout(() => stop.abort(new Refusal("model-timeout", late, "Try again.")), timeoutMs);
  try {
    const messages = [{ role: "user" as const, content: prompt }];
    const reply = await openModel(settings).reply({
      system,
      messages,
      maxTokens,
      retries: 2,
      signal: stop.signal,
    });
    return reply.message.content;
  } finally {
    clearTimeout(timer);
  }
}
