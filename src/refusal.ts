/** A message often repeats what was typed, and may end up in a log. An ssh URL keeps its user. */
function withoutUrlSecrets(text: string): string {
  return text.replace(/(https?:\/+)[^\s/]+@|(:\/+|\.\/)[^\s/:]*:[^\s/]*@/gi, "$1$2")
    .replace(/([?&][\w-]*(?:token|key|sig|signature|secret|password)=)[^\s&"'[]+/gi, "$1[redacted:secret]");
}

/**
 * An expected "no". The reason is a stable kebab-case name for scripts, the message says what happened
 * and the hint says what to do next. Bugs stay ordinary errors.
 */
export class Refusal extends Error {
  readonly path?: string;

  constructor(readonly reason: string, message: string, readonly hint: string, path?: string) {
    super(withoutUrlSecrets(message));
    this.path = path && withoutUrlSecrets(path);
  }

  /** The same refusal, for a caller that knows better what to do next, or where. */
  with({ hint = this.hint, path = this.path }: { hint?: string; path?: string }): Refusal {
    return new Refusal(this.reason, this.message, hint, path);
  }

  toJSON(): { reason: string; path?: string; message: string; hint: string } {
    return { reason: this.reason, path: this.path, message: this.message, hint: this.hint };
  }
}

/** Several refusals found in one pass, so that a person can fix them all before trying again. */
export class Refusals extends Error {
  constructor(readonly refusals: readonly Refusal[]) {
    super(refusals.map((refusal) => refusal.message).join("\n"));
  }
}

/** Wrong usage that the flag parser cannot see, such as two flags that exclude each other. Exits 2. */
export class UsageError extends Refusal {
  constructor(message: string, hint: string) {
    super("usage", message, hint);
  }
}

/** The call's result, or the refusal that it throws. Any other error passes. */
export function catchRefusal<T>(call: () => T): T | Refusal {
  try {
    return call();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** Like `catchRefusal`, for a caller with no use for the refusal. */
export function unlessRefused<T>(call: () => T): T | undefined {
  const result = catchRefusal(call);
  return result instanceof Refusal ? undefined : result;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A failed `fetch` may give its reason only in `cause`. */
export function causeMessage(error: unknown): string {
  return errorMessage(error instanceof Error && error.cause ? error.cause : error);
}

const SYSTEM_FAULTS: readonly (readonly [RegExp, string, string])[] = [
  [/^Requires \w+ access/, "outside-grant", "See what the command may touch with `keryx permissions`."],
  [/No space left|quota exceeded/i, "disk-full", "Free some space, then run the command again."],
  [/Read-only file system/i, "read-only-disk", "Run the command where its files can be written."],
  [/Permission denied|not permitted/i, "permission-denied", "Check the file's owner and mode."],
  [/os error \d+/, "io-error", "Check the path named above, then run the command again."],
];

/** Names any error for the edge (CLI, MCP, HTTP), where no stack trace is shown. */
export function toRefusals(error: unknown): readonly Refusal[] {
  if (error instanceof Refusals) return error.refusals;
  if (error instanceof Refusal) return [error];
  const message = errorMessage(error).replace(/, (run again with|specify the required permissions).*/s, "");
  const fault = SYSTEM_FAULTS.find(([pattern]) => pattern.test(message));
  return [
    new Refusal(
      fault?.[1] ?? "internal-error",
      message,
      fault?.[2] ?? "This is a bug in keryx. Please report it.",
    ),
  ];
}

/** The first of `toRefusals`, where there is room for one. */
export function toRefusal(error: unknown): Refusal {
  return toRefusals(error)[0]!;
}

/** For a path that the user named. */
export function inputNotFound(given: string): Refusal {
  return new Refusal("input-not-found", `${given} does not exist`, "Check the path.", given);
}

export const CERTIFICATE_HINT =
  "To trust a private authority, set DENO_CERT to its PEM file, or DENO_TLS_CA_STORE=system.";
