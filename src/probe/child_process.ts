import { encode } from "../text/strings.ts";

interface ChildOptions {
  args: string[];
  cwd: string;
  /** All that it gets: the service's own environment holds secrets. */
  env: Record<string, string>;
  stdin: "piped" | "null";
}

export type Child = ReturnType<typeof startChild>;

/** Needs the program in the grant. The caller must read both outputs. */
export function startChild(program: string, options: ChildOptions) {
  const child = new Deno.Command(program, { ...options, clearEnv: true, stdout: "piped", stderr: "piped" })
    .spawn();
  const input = options.stdin === "piped" ? child.stdin.getWriter() : undefined;
  return {
    stdout: child.stdout,
    stderr: child.stderr,
    status: child.status,
    /** Never throws: a child that has gone is noticed by its end, not by a broken pipe. */
    async write(text: string): Promise<void> {
      await input?.write(encode(text)).catch(() => {});
    },
    closeInput(): void {
      input?.close().catch(() => {});
    },
    /** Does nothing to a child that has just ended. */
    kill(signal: Deno.Signal): void {
      try {
        child.kill(signal);
      } catch (error) {
        if (!(error instanceof TypeError || error instanceof Deno.errors.NotFound)) throw error;
      }
    },
  };
}
