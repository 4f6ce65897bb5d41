// A throw-away project and home folder, and the ways to run programs in them.
import { mkdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { shellQuote } from "../../src/text/strings.ts";

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

interface Options {
  stdin?: string;
  env?: Record<string, string>;
}

export class Stage {
  readonly dir = realpathSync(Deno.makeTempDirSync({ prefix: "keryx-demo-" }));
  readonly project = join(this.dir, "shop");
  readonly home = join(this.dir, "home");
  private readonly env: Record<string, string>;

  /** Nothing of the caller's environment but PATH comes along, so the demo cannot reach real lessons. */
  constructor(keryx: string) {
    for (const dir of [this.project, this.home]) mkdirSync(dir);
    const path = [dirname(keryx), dirname(Deno.execPath()), Deno.env.get("PATH")].join(delimiter);
    this.env = { PATH: path, HOME: this.home, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", SHELL: "/bin/sh" };
  }

  private spawn(program: string, args: string[], env?: Record<string, string>): Deno.ChildProcess {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const options = { args, cwd: this.project, clearEnv: true, env: { ...this.env, ...env }, ...pipes };
    return new Deno.Command(program, options).spawn();
  }

  async run(line: string, { stdin = "", env }: Options = {}): Promise<Result> {
    const child = this.spawn("/bin/sh", ["-c", line], env);
    // A program that exits without reading closes the pipe, which is no fault.
    const fed = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  /** Runs a command in a pseudo-terminal of its own, and types `key` once `prompt` shows. */
  async runInTerminal(line: string, prompt: string, key: string): Promise<Result> {
    const args = Deno.build.os === "darwin"
      ? ["-q", "/dev/null", "/bin/sh", "-c", line]
      : ["-qec", `/bin/sh -c ${shellQuote(line)}`, "/dev/null"];
    const child = this.spawn("script", args);
    const keyboard = child.stdin.getWriter();
    let screen = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      const waiting = !screen.includes(prompt);
      screen += text.replaceAll("\r", "");
      if (waiting && screen.includes(prompt)) await keyboard.write(new TextEncoder().encode(key));
    }
    await keyboard.close();
    return {
      code: (await child.status).code,
      stdout: screen,
      stderr: await new Response(child.stderr).text(),
    };
  }

  dispose(): void {
    Deno.removeSync(this.dir, { recursive: true });
  }
}
