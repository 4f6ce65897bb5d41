// What keryx knows of particular models. The user's model.json outranks it.
import type { ModelFacts, ModelSettings, Price } from "./settings.ts";
import type { Usage } from "./types.ts";

/** List prices of input, output and cache reads. A model that is not here has no cost, never a guessed one. */
const PRICES: readonly (readonly [RegExp, number, number, number])[] = [
  [/^claude-(fable|mythos)-5-1$/, 10, 50, 0.25],
  [/^claude-(fable|mythos)-5$/, 10, 50, 1],
  [/^claude-opus-5-5$/, 4, 20, 0.2],
  [/^claude-opus-(5|4-[5-8])$/, 5, 25, 0.5],
  [/^claude-sonnet-5-5$/, 2, 10, 0.1],
  [/^claude-sonnet-5$/, 2, 10, 0.2],
  [/^claude-sonnet-4(-[56])?$/, 3, 15, 0.3],
  [/^claude-haiku-4-5$/, 1, 5, 0.1],
  [/^gpt-5\.1$/, 1.25, 10, 0.125],
];

function listPrice(model: string): Price | undefined {
  const undated = model.replace(/-\d{4}-?\d\d-?\d\d$/, "");
  const row = PRICES.find(([pattern]) => pattern.test(undated));
  return row && { input: row[1], output: row[2], cacheRead: row[3], cacheWrite: row[1] * 1.25 };
}

/** The model that does the work. */
export function effectiveModel({ servedModel, model }: ModelSettings): string {
  return servedModel ?? model;
}

function lookUpModel(settings: ModelSettings): ModelFacts {
  return { ...settings, ...settings.models?.[effectiveModel(settings)] };
}

/** In US dollars. Undefined if the model's price is not known. */
export function computeCost(usage: Usage, settings: ModelSettings): number | undefined {
  const price = lookUpModel(settings).price ?? listPrice(effectiveModel(settings));
  if (!price) return undefined;
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  return (usage.input * input + usage.output * output + usage.cacheRead * cacheRead +
    usage.cacheWrite * cacheWrite) / 1e6;
}

/** The tokens that a request may hold. The defaults are the least that each family has. */
export function contextWindowSize(settings: ModelSettings): number {
  const model = effectiveModel(settings);
  return lookUpModel(settings).contextWindow ??
    (/claude/.test(model) ? 200_000 : /^(gpt-(4o|4\.|[5-9])|o\d)/.test(model) ? 128_000 : 32_000);
}

/** Claude thinks unasked from version 5 on. */
const THINKING_CLAUDE = /claude-[a-z]+-[5-9]/;
const REASONING_GPT = /(^|\/)(gpt-[5-9](?!.*chat)|o\d)/;
const THINKING_TOKENS = 16_000;

export function isReasoningGpt(model: string): boolean {
  return REASONING_GPT.test(model);
}

/** Thinking counts against the output limit, and could use it all up before the answer starts. */
export function outputLimit(model: string, answerTokens: number | undefined): number | undefined {
  const thinks = THINKING_CLAUDE.test(model) || isReasoningGpt(model);
  return answerTokens && thinks ? answerTokens + THINKING_TOKENS : answerTokens;
}

/** These models put what they say between tool calls into thinking blocks, which are empty unless asked for. */
export function narratesInThinking(model: string): boolean {
  return /claude-(fable|mythos|[a-z]+-(5[-.][5-9]\b|[6-9]))/.test(model);
}

/** From GPT-5.6 on, chat completions take tools only with reasoning switched off. */
export function needsResponsesApi(model: string): boolean {
  return /(^|\/)gpt-(5\.([6-9]|\d\d)|[6-9])/.test(model);
}
