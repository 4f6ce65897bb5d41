import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DIST, ROOT } from "../../scripts/paths.ts";
import { withNeeds } from "./programs.js";
import { openTerminal } from "./terminal.js";
import { findRoots } from "../../src/store/roots.ts";
import { locateTrust } from "../../src/store/trust_state.ts";

/** The program under test: the binary, or the same bundles under the Deno that runs the tests. */
export const KERYX = Deno.env.get("KERYX_UNDER_TEST") ?? join(DIST, "keryx");

/** A file of the outside data beside the repository. Undefined, said aloud, if it is not there. */
export function sharedData(path) {
  const full = join(Deno.env.get("KERYX_SHARED") ?? join(ROOT, "../shared"), path);
  if (fs.existsSync(full)) return full;
  console.warn(`SKIPPED: tests that need ${full}, which is absent`);
}

/** A throw-away project and home folder. Relative paths are relative to the project. */
export class Scratch {
  constructor(dir = Deno.makeTempDirSync({ prefix: "keryx-test-" })) {
    this.dir = fs.realpathSync(dir);
    this.project = join(this.dir, "project");
    this.home = join(this.dir, "home");
    for (const dir of [this.project, this.home]) fs.mkdirSync(dir);
    // Nothing else of the caller's environment, so that no agent marker or key leaks in.
    this.env = { PATH: Deno.env.get("PATH"), HOME: this.home, DENO_DIR: join(DIST, "deno-dir") };
    this.children = [];
  }

  path(path) {
    return resolve(this.project, path);
  }

  write(path, content, mode) {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true });
    const isData = typeof content === "string" || content instanceof Uint8Array;
    fs.writeFileSync(this.path(path), isData ? content : JSON.stringify(content, null, 2), { mode });
  }

  read(path) {
    return fs.readFileSync(this.path(path), "utf8");
  }

  exists(path) {
    return fs.existsSync(this.path(path));
  }

  /** Every file below a folder, as `{relative path: content}`, byte for byte. */
  tree(path = ".") {
    const root = this.path(path);
    if (!fs.existsSync(root)) return {};
    const files = fs.readdirSync(root, { recursive: true }).sort()
      .filter((file) => !/(^|\/)\.git\//.test(file) && fs.lstatSync(join(root, file)).isFile());
    return Object.fromEntries(files.map((file) => [file, fs.readFileSync(join(root, file), "latin1")]));
  }

  /** Starts any program. `done` resolves to `{code, stdout, stderr}`; it is killed when the test ends. */
  start(argv, { cwd = ".", env = {}, stdin = "" } = {}) {
    const child = spawn(argv[0], argv.slice(1), { cwd: this.path(cwd), env: { ...this.env, ...env } });
    this.children.push(child);
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => seen[name] += text);
    }
    child.stdin.on("error", () => {});
    // `stdin: null` leaves the pipe open.
    if (stdin !== null) child.stdin.end(stdin);
    const done = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code) => resolve({ code, ...seen }));
    });
    return { child, seen, done };
  }

  /** Runs keryx. Words come as an array, or as one string that is split at spaces. */
  run(words, options) {
    return this.start([KERYX, ...split(words)], options).done;
  }

  /** Runs keryx, asserts that it succeeded and returns its standard output. */
  async ok(words, options) {
    const { code, stdout, stderr } = await this.run(words, options);
    assert.equal(code, 0, `keryx ${split(words).join(" ")}\n${stderr}${stdout}`);
    return stdout;
  }

  /** Like `ok`, with `--json` added and the output parsed. */
  async json(words, options) {
    return JSON.parse(await this.ok([...split(words), "--json"], options));
  }

  /** Runs keryx and asserts that it exits 1 with the named refusal. */
  async refused(words, reason, options) {
    const result = await this.run(words, options);
    const output = result.stderr + result.stdout;
    assert.ok(output.includes(reason), `expected ${reason}, got exit ${result.code}:\n${output}`);
    assert.equal(result.code, 1, output);
    return result;
  }

  /** Runs keryx in a pseudo-terminal. */
  terminal(words, options) {
    return openTerminal(this, [KERYX, ...split(words)], options);
  }

  git(words, { cwd = "." } = {}) {
    const identity = [
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "init.defaultBranch=main",
    ];
    const options = { cwd: this.path(cwd), env: this.env, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync("git", [...identity, ...split(words)], options);
    assert.equal(status, 0, stderr);
    return stdout;
  }

  /** An empty `.metaproject/` that the user's store knows, as after `keryx init`. */
  register() {
    fs.mkdirSync(this.path(".metaproject"), { recursive: true });
    const roots = findRoots(this.project, (name) => this.env[name]);
    const { dir, folder } = locateTrust(roots);
    const record = { path: roots.meta, folders: folder ? [folder] : [], registered: ["data", "meta"] };
    this.write(`${dir}/project.json`, { schemaVersion: 1, ...record });
  }

  /** The files in the home folder, but for the record that every project has there. */
  homeFiles() {
    const files = Object.entries(this.tree(this.home));
    return Object.fromEntries(files.filter(([path]) => !path.startsWith(".keryx/state/projects/")));
  }

  /** Copies folders, and returns a function that puts them back as they were. */
  checkpoint(...paths) {
    const options = { recursive: true, verbatimSymlinks: true };
    const saved = paths.map((path) => [this.path(path), fs.mkdtempSync(`${this.dir}/copy-`)]);
    for (const [path, copy] of saved) fs.cpSync(path, copy, options);
    return () => {
      for (const [path, copy] of saved) {
        fs.rmSync(path, { recursive: true });
        fs.cpSync(copy, path, options);
      }
    };
  }

  dispose() {
    for (const child of this.children) if (child.exitCode === null) child.kill("SIGKILL");
    fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

function split(words) {
  return typeof words === "string" ? words.split(" ").filter(Boolean) : words;
}

/**
 * A test that gets a `Scratch`. Its project has an empty `.metaproject/`, unless `bare` is set.
 * `needs` names what it needs of the machine: see programs.js.
 */
export function scratchTest(name, body, { bare = false, ignore = false, needs = [] } = {}) {
  Deno.test(withNeeds(needs, {
    name,
    ignore,
    sanitizeOps: false,
    sanitizeResources: false,
    async fn(t) {
      const scratch = new Scratch();
      if (!bare) scratch.register();
      try {
        await body(scratch, t);
      } finally {
        scratch.dispose();
      }
    },
  }));
}
