// Runs another program so that it cannot outlive keryx, reach its terminal or flood its memory.
import type { Env, Machine } from "../store/host.ts";
import { KERYX_AGENT_MARKER } from "../security/consent.ts";
import { Refusal } from "../refusal.ts";
import { isLoaderVariable } from "../store/runtime.ts";
import { within } from "../store/timers.ts";
import { encode } from "../text/strings.ts";

/**
 * The leader of a new process group. It takes the program's input from the first line, and leaves a watcher
 * that ends the whole group once standard input closes, as it does even when keryx is killed.
 */
const LEADER = `IFS= read -r input; exec 3<&0
({ trap '' TERM; read -r _ <&3; kill -TERM -- -$$; sleep 1; kill -KILL -- -$$; } >/dev/null 2>&1 &)
[ -z "$input" ] || exec "$@" 3<&- <<<"$input"
exec "$@" 3<&- </dev/null`;

/** `setsid` also takes the terminal away. Where it is missing, job control at least makes the group. */
const LAUNCH = `if command -v setsid >/dev/null; then exec setsid "$@"; fi
exec 4>&2 2>/dev/null; set -m; "$@" 2>&4 4>&- & wait $!`;

const KEPT_BYTES = 256 << 10;
const FLOOD_BYTES = 64 << 20;
/** How long output may still arrive after the program has ended. */
const DRAIN_MS = 1500;

export interface Invocation {
  argv: readonly string[];
  cwd: string;
  env: Env;
  /** One line. */
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
  /** Why keryx ended it, if it did. */
  ended?: "timeout" | "flood" | "stopped";
}

/** The first and last bytes of a stream. */
class Capture {
  size = 0;
  private readonly head: Uint8Array[] = [];
  private readonly tail: Uint8Array[] = [];
  private tailSize = 0;
  private dropped = 0;

  push(chunk: Uint8Array): void {
    if (this.size < KEPT_BYTES) this.head.push(chunk);
    else {
      this.tail.push(chunk);
      this.tailSize += chunk.length;
    }
    this.size += chunk.length;
    while (this.tailSize - (this.tail[0]?.length ?? 0) > KEPT_BYTES) {
      const { length } = this.tail.shift()!;
      this.tailSize -= length;
      this.dropped += length;
    }
  }

  text(): string {
    const decoder = new TextDecoder();
    const join = (chunks: Uint8Array[]) =>
      chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("");
    const gap = this.dropped ? `\n[… ${this.dropped} bytes left out …]\n` : "";
    return join(this.head) + gap + join(this.tail) + decoder.decode();
  }
}

/** The user's environment without the providers' settings, marked so that the consent check refuses there. */
export function agentEnvironment(env: Env): Env {
  const isProvider = (name: string) => /^(ANTHROPIC|OPENAI)_/i.test(name);
  const keys = Object.entries(env).filter(([name]) => isProvider(name) && /KEY|TOKEN/i.test(name))
    .map(([, value = ""]) => value).filter((value) => value.length >= 16);
  const kept = Object.entries(env)
    .filter(([name, value]) => !isProvider(name) && !keys.some((key) => value?.includes(key)));
  return {
    ...Object.fromEntries(kept),
    [KERYX_AGENT_MARKER]: "1",
    PAGER: "cat",
    GIT_PAGER: "cat",
    NO_COLOR: "1",
  };
}

function spawn(bash: string, { argv, cwd, env }: Invocation): Deno.ChildProcess {
  const entries = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  // The loader's variables are set further in, by `env`.
  const loader = entries.filter(([name]) => isLoaderVariable(name)).map((entry) => entry.join("="));
  const script = (text: string) => ["--norc", "-c", text, "keryx"];
  return new Deno.Command(bash, {
    args: [...script(LAUNCH), bash, ...script(LEADER), ...loader.length ? ["env", ...loader] : [], ...argv],
    cwd,
    clearEnv: true,
    env: Object.fromEntries(entries.filter(([name]) => !isLoaderVariable(name))),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

export function requireBash({ programs }: Pick<Machine, "programs">): string {
  if (programs.bash) return programs.bash;
  throw new Refusal("bash-not-found", "bash is not on PATH, so no program can be run", "Install bash.");
}

/** Whatever the program leaves running ends with it. Needs `bash` in the grant. */
export async function runProcess(
  machine: Pick<Machine, "programs">,
  invocation: Invocation,
): Promise<Outcome> {
  const { input = "", timeoutMs, signal } = invocation;
  signal?.throwIfAborted();
  const child = spawn(requireBash(machine), invocation);
  const lifeline = child.stdin.getWriter();
  const ignore = () => {};
  lifeline.write(encode(`${input}\n`)).catch(ignore);
  let ended: Outcome["ended"];
  const end = (why?: Outcome["ended"]) => {
    ended ??= why;
    lifeline.close().catch(ignore);
  };
  const stop = () => end("stopped");
  const timer = setTimeout(end, timeoutMs, "timeout");
  signal?.addEventListener("abort", stop);

  const streams = [child.stdout, child.stderr].map((stream) => ({
    reader: stream.getReader(),
    kept: new Capture(),
  }));
  const drained = Promise.allSettled(streams.map(async ({ reader, kept }) => {
    for (let next; !(next = await reader.read()).done;) {
      // A chunk may be a small view of a large buffer.
      kept.push(next.value.slice());
      if (kept.size <= FLOOD_BYTES) continue;
      end("flood");
      return await reader.cancel();
    }
  }));
  const { code } = await child.status;
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  end();
  // A daemon that left the group may hold the pipes for ever.
  if (!await within(DRAIN_MS, drained)) streams.forEach(({ reader }) => reader.cancel().catch(ignore));
  await drained;
  return { code, ended, stdout: streams[0]!.kept.text(), stderr: streams[1]!.kept.text() };
}
