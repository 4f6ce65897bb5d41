// Which model to talk to.
import { join } from "pathe";
import { Refusal } from "../../refusal.ts";
import { parseLooseJson } from "../../store/config.ts";
import type { Env, Host } from "../../store/host.ts";
import { realPath } from "../../store/paths.ts";
import { checkVersion, corruptRecord } from "../../store/records.ts";
import type { Roots } from "../../store/roots.ts";
import { System } from "../../store/system.ts";
import { isObject } from "../../text/strings.ts";

const PROVIDERS = ["anthropic", "openai"] as const;
type Provider = typeof PROVIDERS[number];

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** What the user says of a model. */
export interface ModelFacts {
  contextWindow?: number;
  price?: Price;
}

export interface ModelSettings extends ModelFacts {
  provider: Provider;
  model: string;
  /** False if `model` is only the provider's default, which a local server will not have. */
  modelNamed: boolean;
  /** What the server answered with in place of the default, once that is known. */
  servedModel?: string;
  baseUrl: string;
  /** Absent for a server that needs none. */
  apiKey?: string;
  /** Sent as a bearer token in place of an Anthropic key. */
  authToken?: string;
  /** By name. They outrank the facts above. */
  models?: Record<string, ModelFacts>;
}

/** What a command's own flags or settings say. It outranks the environment and the user's file. */
export interface ModelChoice {
  provider?: string;
  model?: string;
}

interface ModelFile extends ModelChoice, ModelFacts {
  baseUrl?: string;
  models?: Record<string, ModelFacts>;
}

const DEFAULTS = {
  anthropic: { prefix: "ANTHROPIC", baseUrl: "https://api.anthropic.com", model: "claude-sonnet-5-5" },
  openai: { prefix: "OPENAI", baseUrl: "https://api.openai.com/v1", model: "gpt-5.4" },
} as const;

const MODEL_ENV: readonly string[] = [
  "KERYX_PROVIDER",
  "KERYX_MODEL",
  "ANTHROPIC_AUTH_TOKEN",
  ...["ANTHROPIC", "OPENAI"].flatMap((name) => [`${name}_API_KEY`, `${name}_BASE_URL`, `${name}_MODEL`]),
];

const HOW_TO_SET = `Set one of these, then try again:
    Anthropic   export ANTHROPIC_API_KEY=...
    OpenAI      export OPENAI_API_KEY=...
    Ollama      export OPENAI_BASE_URL=http://localhost:11434/v1
    llama.cpp   export OPENAI_BASE_URL=http://localhost:8080/v1
  A local server needs no key. KERYX_MODEL names the model.`;

/** Only the user's store may name an endpoint: a cloned project must not redirect a key. */
function modelFilePath(roots: Roots): string {
  return join(roots.user, "model.json");
}

/** By hand, since the launcher reads this file for a grant, and does not load zod. */
function findSettingsProblem(file: unknown): string | undefined {
  if (!isObject(file)) return "expected an object";
  const notText = ["provider", "model", "baseUrl"].find((key) => typeof (file[key] ?? "") !== "string");
  if (notText) return `${notText}: expected text`;
  const { models = {} } = file;
  if (!isObject(models)) return "models: expected an object";
  for (const [name, facts] of Object.entries(models)) {
    const problem = isObject(facts) ? findFactsProblem(facts) : "expected an object";
    if (problem) return `models.${name}: ${problem}`;
  }
  return findFactsProblem(file);
}

function findFactsProblem({ contextWindow, price }: Record<string, unknown>): string | undefined {
  const atLeast = (value: unknown, least: number) => typeof value === "number" && value >= least;
  if (typeof (contextWindow ?? 0) !== "number") {
    return "contextWindow: expected a number without quotes, such as 32000";
  }
  if (!atLeast(contextWindow ?? 2000, 2000)) return "contextWindow: expected 2000 tokens or more";
  const rates = isObject(price)
    ? [price.input, price.output, price.cacheRead ?? 0, price.cacheWrite ?? 0]
    : [];
  if (price !== undefined && !(rates.length && rates.every((rate) => atLeast(rate, 0)))) {
    return "price: expected {input, output} in dollars per million tokens, as numbers without quotes";
  }
}

function readModelFile(system: System, path: string): ModelFile {
  const { value = {}, error } = parseLooseJson(system.readText(path, 1 << 16) ?? "");
  if (error) throw corruptRecord({}, path, error);
  checkVersion(value, 1, path);
  const problem = findSettingsProblem(value);
  if (problem) throw corruptRecord({}, path, problem);
  return value as ModelFile;
}

function parseProvider(name: string): Provider {
  const provider = PROVIDERS.find((known) => known === name.toLowerCase());
  if (provider) return provider;
  throw new Refusal(
    "unknown-provider",
    `${name} is not a model provider`,
    "Use anthropic, or openai for any server with an OpenAI-compatible API.",
  );
}

function checkedUrl(url: string, source: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, "");
  const hint = "Give the whole address, such as http://localhost:11434/v1.";
  throw new Refusal("invalid-base-url", `${source} is not an http or https URL`, hint);
}

function chooseModel(env: Env, file: ModelFile, choice: ModelChoice): ModelSettings | undefined {
  const get = (name: string) => env[name]?.trim() || undefined;
  const authToken = get("ANTHROPIC_AUTH_TOKEN");
  const inEnv = (name: Provider) =>
    get(`${DEFAULTS[name].prefix}_API_KEY`) ?? get(`${DEFAULTS[name].prefix}_BASE_URL`) ??
      (name === "anthropic" ? authToken : undefined);
  const fileProvider = file.provider ?? (file.baseUrl && "openai");
  const name = choice.provider || get("KERYX_PROVIDER") || fileProvider || PROVIDERS.find(inEnv);
  if (!name) return undefined;

  const provider = parseProvider(name);
  const { prefix, ...defaults } = DEFAULTS[provider];
  // What the file says of one provider must not follow a switch to the other.
  const own = !fileProvider || parseProvider(fileProvider) === provider ? file : {};
  if (!inEnv(provider) && !own.baseUrl) return undefined;
  const url = get(`${prefix}_BASE_URL`);
  const model = choice.model || get("KERYX_MODEL") || get(`${prefix}_MODEL`) || own.model;
  const apiKey = get(`${prefix}_API_KEY`);
  return {
    provider,
    model: model || defaults.model,
    modelNamed: Boolean(model),
    baseUrl: checkedUrl(url ?? own.baseUrl ?? defaults.baseUrl, url ? `${prefix}_BASE_URL` : "baseUrl"),
    apiKey,
    authToken: provider === "anthropic" && !apiKey ? authToken : undefined,
    ...(!own.model || own.model === model) && { contextWindow: own.contextWindow, price: own.price },
    models: file.models,
  };
}

type SettingsHost = Pick<Host, "env" | "roots" | "system">;

/** Undefined if no model is configured. The command's grant must hold `modelGrant`. */
export function modelSettings(host: SettingsHost, choice: ModelChoice = {}): ModelSettings | undefined {
  return chooseModel(host.env, readModelFile(host.system, modelFilePath(host.roots)), choice);
}

export function requireModel(host: SettingsHost, choice: ModelChoice = {}): ModelSettings {
  const settings = modelSettings(host, choice);
  if (!settings) throw new Refusal("no-model", "No model is configured", HOW_TO_SET);
  return settings;
}

/** What a grant needs to call the model: `read` and `env` as they are, and `endpoint(url)` as its `net`. */
export function modelGrant(
  { roots, env }: { roots: Roots; env: Env },
  choice: ModelChoice = {},
): { read: string[]; env: readonly string[]; url?: string } {
  const path = modelFilePath(roots);
  const grant = { read: [path], env: MODEL_ENV };
  try {
    const system = new System([{ path, real: realPath(path), access: "read" }]);
    return { ...grant, url: modelSettings({ roots, env, system }, choice)?.baseUrl };
  } catch {
    // The command reads the same settings and says what is wrong with them, if it needs a model at all.
    return grant;
  }
}
