// Runs the system's git with the user's own settings, in an empty bare repository. Nothing is checked out, so no
// hook, filter, attribute or submodule of the source is ever looked at.
import { Refusal } from "../../refusal.ts";
import type { Env, Host, Progress } from "../../store/host.ts";
import { attempt } from "../../store/peek.ts";
import { isLoaderVariable } from "../../store/runtime.ts";
import { within } from "../../store/timers.ts";
import { formatBytes } from "../../text/limits.ts";
import { decode, encode, joinBytes, oneLine, splitLines } from "../../text/strings.ts";
import { MAX_SOURCE_BYTES, sourceTimeout, sourceTooLarge, timeLimits } from "./limits.ts";
import { hideCredentials } from "./source.ts";

/** git sets these for its hooks. They would aim the fetch at the user's own repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|\w*OBJECT_DIRECTOR\w+|\w+_FILE|NAMESPACE|PREFIX|QUARANTINE_PATH|DEFAULT_HASH)$/;
const SETTINGS = ["core.hooksPath=/dev/null", "gc.auto=0", "maintenance.auto=false", "fetch.unpackLimit=1"]
  .flatMap((setting) => ["-c", setting]);
const WATCH_MS = 250;
const LOGIN_FAILED =
  /Authentication failed|could not read (Username|Password)|Permission denied \(|error: 40[13]/;

/** git ended with an error. The message holds its own words. */
export class GitFailure extends Refusal {}

function childEnv({ env, terminal }: Host, dir: string): Record<string, string> {
  // ssh opens the terminal by itself, unless it is made to ask a program.
  const noSshPrompt = env.SSH_ASKPASS_REQUIRE ? {} : { SSH_ASKPASS_REQUIRE: "force", SSH_ASKPASS: "false" };
  const all: Env = {
    // Ends git's HTTP helper too, which outlives a git that is stopped.
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: String(Math.ceil(timeLimits(env).download)),
    ...env,
    ...terminal ? {} : { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never", ...noSshPrompt },
    LC_ALL: "C",
  };
  const kept = Object.entries(all).filter(([name]) =>
    !REPOSITORY_VARIABLE.test(name) && !isLoaderVariable(name)
  );
  return { ...Object.fromEntries(kept), GIT_DIR: dir };
}

function gitFailure(location: string, stderr: string, home: string): GitFailure {
  const lines = splitLines(stderr).filter((line) =>
    !/^(\s*$|hint:|warning:|Please make sure|and the repo|fatal: Could not read from remote)/i.test(line)
  );
  const joined = lines.join(" ").replace(/\b(fatal|error): (?!\d)/g, "");
  const words = hideCredentials(joined).replaceAll(`${home}/`, "~/");
  const hint = LOGIN_FAILED.test(stderr)
    ? "Check the address. If it is private, set up a key or a credential helper, so that `git ls-remote` works on it."
    : /certificate/i.test(stderr)
    ? "To trust a private certificate authority, set git's http.sslCAInfo to its PEM file."
    : "Check the address and the network. With --offline, keryx uses only its cache.";
  return new GitFailure("source-unreachable", `Could not fetch ${location}: ${oneLine(words, 400)}`, hint);
}

export class GitProcess {
  /** `dir` is an empty folder, which the caller removes. */
  constructor(
    private readonly host: Host,
    private readonly dir: string,
    private readonly location: string,
    private readonly progress?: Progress,
  ) {}

  /** Returns the standard output. Stops git at the limits of time and size. */
  async run(args: string[], { input = "", seconds = timeLimits(this.host.env).download } = {}) {
    const child = new Deno.Command(this.program(), {
      args: [...SETTINGS, ...args],
      cwd: this.host.system.locate(this.dir),
      clearEnv: true,
      env: childEnv(this.host, this.host.system.locate(this.dir)),
      stdin: input ? "piped" : "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    const [stdout, stderr]: [Uint8Array[], Uint8Array[]] = [[], []];
    const reading = new AbortController();
    let [printed, limit]: [number, Refusal?] = [0];
    const stop = (refusal: Refusal) => {
      limit ??= refusal;
      attempt(() => child.kill());
      reading.abort();
    };
    const collect = (stream: ReadableStream<Uint8Array>, chunks: Uint8Array[]) => {
      const write = (chunk: Uint8Array) => {
        chunks.push(chunk);
        if ((printed += chunk.length) > 1.5 * MAX_SOURCE_BYTES) stop(sourceTooLarge(this.location));
      };
      return stream.pipeTo(new WritableStream({ write }), { signal: reading.signal }).catch(() => {});
    };
    const deadline = Date.now() + seconds * 1000;
    const watch = setInterval(() => {
      const size = attempt(() => this.downloaded()) ?? 0;
      if (size > 0) this.progress?.(`Fetching ${this.location}: ${formatBytes(size)}`);
      if (size > MAX_SOURCE_BYTES) stop(sourceTooLarge(this.location));
      if (Date.now() > deadline) stop(sourceTimeout(this.location, seconds));
    }, WATCH_MS);
    const errors = collect(child.stderr, stderr);
    const feeding = input && new Blob([encode(input)]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ success }] = await Promise.all([child.status, collect(child.stdout, stdout), feeding]);
    // A shared ssh connection or a credential daemon can hold standard error open long after git has ended.
    if (!success) await within(WATCH_MS, errors);
    clearInterval(watch);
    reading.abort();
    if (limit) throw limit;
    if (!success) throw gitFailure(this.location, decode(await joinBytes(stderr)), this.host.roots.home);
    return joinBytes(stdout);
  }

  async lines(args: string[], options?: { seconds: number }): Promise<string[]> {
    return splitLines(decode(await this.run(args, options))).filter(Boolean);
  }

  private program(): string {
    if (this.host.programs.git) return this.host.programs.git;
    const hint = "Install git, or name an https archive of the repository.";
    throw new Refusal("git-not-found", `git is not on PATH, so ${this.location} cannot be fetched`, hint);
  }

  private downloaded(): number {
    return [...this.host.system.walk(`${this.dir}/objects`)]
      .reduce((sum, { kind, file }) => sum + (kind === "file" ? file.stat()?.size ?? 0 : 0), 0);
  }
}
