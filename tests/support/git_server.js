// A git repository on loopback, served by git's own HTTP backend, with archives as a forge serves them.
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { listenOnLoopback } from "./listen.js";

function runBackend(s, root, request, response) {
  const { pathname, search } = new URL(request.url, "http://host");
  const env = {
    ...s.env,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    PATH_INFO: pathname.replace(/\.git\//, "/"),
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"] ?? "",
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
    GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
  };
  const child = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  const chunks = [];
  request.pipe(child.stdin.on("error", () => {}));
  child.stdout.on("data", (chunk) => chunks.push(chunk)).on("end", () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.subarray(0, end).toString().split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
  });
}

/**
 * Serves a new repository until `stop()` or the end of the test. `intercept(request, response)` may answer a
 * request itself, and then returns true.
 */
export async function serveGit(s, { name = "skills", intercept = () => false } = {}) {
  const root = fs.mkdtempSync(join(s.dir, "served-"));
  const dir = join(root, name);
  fs.mkdirSync(dir);
  const git = (words) => s.git(words, { cwd: dir }).trim();
  git("init -q");
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    if (intercept(request, response)) return;
    const [, ref, format] = /\/archive\/(.+?)\.(tar\.gz|zip)(\?|$)/.exec(request.url) ?? [];
    if (!ref) return runBackend(s, root, request, response);
    const words = ["archive", `--format=${format}`, `--prefix=${name}-${ref}/`, ref];
    const { status, stdout } = spawnSync("git", words, { cwd: dir, env: s.env, maxBuffer: 1 << 28 });
    response.writeHead(status === 0 ? 200 : 404).end(stdout);
  });
  const port = await listenOnLoopback(server);
  const stop = () => void server.close().closeAllConnections();
  s.children.push({ exitCode: null, kill: stop });
  const origin = `http://127.0.0.1:${port}`;
  return {
    dir,
    origin,
    url: `${origin}/${name}.git`,
    archiveUrl: (file = "main.tar.gz") => `${origin}/${name}/archive/${file}`,
    requests,
    git,
    stop,
    /** Takes `{path: text}`, with `null` to delete and `{text, mode}` for a mode. Returns the commit's id. */
    commit(files = {}) {
      for (const [path, content] of Object.entries(files)) {
        fs.rmSync(join(dir, path), { recursive: true, force: true });
        if (content !== null) s.write(join(dir, path), content.text ?? content, content.mode);
      }
      git("add -A");
      git("commit -q --allow-empty -m change");
      return git("rev-parse HEAD");
    },
  };
}
