import assert from "node:assert/strict";
import fs from "node:fs";
import { ROOT } from "../../scripts/paths.ts";
import { sessionFile, sessionsDir } from "../../src/store/layout.ts";
import { Session } from "../../src/agent/session/session.ts";
import { listSessions, readArchive } from "../../src/agent/session/store.ts";
import { hostOf } from "../support/host.js";
import { scratchTest } from "../support/scratch.js";
import { until } from "../support/wait.js";
import { fakeToken } from "../support/workspaces.js";

const say = (content) => ({ role: "user", content });
const contents = (messages) => messages.map(({ content }) => content);

scratchTest("every turn that was finished survives kill -9", async (scratch) => {
  scratch.write(
    "../writer.js",
    `
    import { Session } from "${ROOT}/src/agent/session/session.ts";
    import { hostOf } from "${ROOT}/tests/support/host.js";
    const session = await Session.create(hostOf(JSON.parse(Deno.args[0])));
    for (let n = 1;; n++) {
      session.begin("Count");
      session.append([{ role: "user", content: "Go on" }, { role: "assistant", content: String(n) }]);
      session.finish();
      console.log(n);
    }`,
  );
  const { project, home, env } = scratch;
  const deno = [Deno.execPath(), "run", "-A", "--config", `${ROOT}/deno.json`, "../writer.js"];
  const { child, seen, done } = scratch.start([...deno, JSON.stringify({ project, home, env })]);
  await until(() => seen.stdout.includes("\n5\n"), () => seen.stderr);
  child.kill("SIGKILL");
  const finished = (await done).stdout.trim().split("\n");
  const host = hostOf(scratch);
  const { session, messages } = await Session.resume(host, listSessions(host).sessions[0].id);
  session.close();
  assert.deepEqual(
    contents(messages.filter(({ role }) => role === "assistant")).slice(0, finished.length),
    finished,
  );
});

scratchTest("a resume gives the compacted window, and steps over a torn line", async (scratch) => {
  const host = hostOf(scratch);
  const first = await Session.create(host);
  first.append([say("a"), say("b")]);
  first.compact([say("summary")]);
  first.append([say("c")]);
  first.close();
  fs.appendFileSync(sessionFile(host.roots, first.id, "archive"), '{"role":"user","con');
  const second = await Session.resume(host, first.id);
  second.session.append([say("d")]);
  second.session.close();
  const third = await Session.resume(host, first.id);
  third.session.close();
  assert.deepEqual(contents(third.messages), ["summary", "c", "d"]);
  assert.deepEqual(contents(readArchive(host, first.id)), ["a", "b", "c", "d"]);
});

scratchTest("no secret reaches any file of a session, and all of them are private", async (scratch) => {
  const host = hostOf(scratch);
  const [token, password] = [fakeToken(), crypto.randomUUID()];
  const session = await Session.create(host);
  session.begin(token);
  const toolCalls = [{ password }, JSON.stringify({ password, command: `x "${token}"` })]
    .map((input) => ({ id: "t", name: "login", arguments: input }));
  session.append([say(token), { role: "assistant", content: "", toolCalls }]);
  session.compact([say(token)]);
  session.updateSlate({ course: { goal: token } });
  session.addSeed(token);
  session.recordUnbound([{ kind: "risk", seeds: [{ text: token }] }]);
  session.recordWrapUp([{ kind: "risk", error: token }]);
  session.block("other", token);
  session.close();
  for (const [path, text] of Object.entries(scratch.homeFiles())) {
    assert.ok(!text.includes(token) && !text.includes(password), path);
    assert.equal(fs.statSync(`${scratch.home}/${path}`).mode & 0o777, 0o600, path);
  }
  const archived = readArchive(host, session.id)[1].toolCalls[1].arguments;
  assert.equal(JSON.parse(archived).password, "[redacted:secret]");
});

scratchTest("a session in which nothing was said leaves nothing", async (scratch) => {
  const host = hostOf(scratch);
  (await Session.create(host)).close();
  assert.deepEqual(fs.readdirSync(sessionsDir(host.roots)), []);
});
