export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
}

export interface Message {
  role: "user" | "assistant" | "tool";
  content: string;
  /** Marks a user message that keryx wrote, such as a summary. */
  kind?: string;
  toolCalls?: ToolCall[];
  toolCallId?: string;
  isError?: boolean;
  /** What the provider wants back exactly as it sent it, for the reasoning in it. It is never archived. */
  verbatim?: unknown[];
}

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

/** Token counts. `input` leaves out what was read from or written to the provider's cache. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export const NO_USAGE: Readonly<Usage> = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools?: readonly ToolSpec[];
  /** For the answer. A model that is known to think gets room for that on top. */
  maxTokens?: number;
  signal?: AbortSignal;
  /** Default 4. */
  retries?: number;
  onText?(text: string): void;
  /** A tool call has begun, and its arguments may take long. */
  onCall?(): void;
  /** Text that was streamed before a retry is void. */
  onRetry?(cause: string, waitMs: number): void;
}

export interface Reply {
  message: Message;
  /** The model that answered, if the server says. */
  model?: string;
  /** All zero if the server does not count. */
  usage: Usage;
  /** `length`: the output limit cut the reply short. `refusal`: the provider declined to go on. */
  stop: "end" | "length" | "refusal";
}

export interface Model {
  /** One streamed reply, with retries. Throws a `Refusal`, or the signal's reason. */
  reply(request: ModelRequest): Promise<Reply>;
}

/** Speaks one provider's API. It makes one attempt, and lets its SDK's errors through. */
export interface ProviderClient {
  send(model: string, request: ModelRequest): Promise<Reply>;
  listModels(signal?: AbortSignal): Promise<string[]>;
}

export const STREAM_CUT = "the stream ended before the reply was complete";
