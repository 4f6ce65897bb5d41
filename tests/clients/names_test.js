import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/paths.ts";
import { findCodec } from "../../src/clients/codecs.ts";
import { CLIENT_IDS, CLIENTS, findClientId } from "../../src/clients/registry.ts";

const SRC = join(ROOT, "src");
// A terminal has a cursor too, so that word counts only where it is spelled as the client's.
const NAMES = [/claude|codex|gemini|copilot|kiro|windsurf|opencode/i, /["'/]\.?cursor\b|\bCursor\b|CURSOR_/];

const EXCEPTIONS = [
  [/(^|\/)probe[/.]/, "the investigator has a `claude` runtime"],
  [/^agent\/providers\//, "Anthropic's models are named claude"],
  [/^security\/audit\/(?!paths)/, "the audit's rules match what hostile files say of clients"],
  [/^(cli|agent)\/session\//, "`session import` is for Claude Code alone, and stores that as the source"],
  [
    /^learn\/capture\/(privacy\.ts|shell\/)/,
    "lists of common account names, and of programs that take prose",
  ],
];

/** Comments, sample command lines and a flag's help may give a client as an example. */
function withoutExamples(source) {
  return source.replace(
    /\/\*\*[^]*?\*\/|(?<=^|\s)\/\/ .*|'keryx .*|keryx [a-z][^"`\n]*|\bbrief: "[^"]*"|such as \w+/g,
    "",
  );
}

Deno.test("only clients/ names a client", () => {
  const naming = fs.readdirSync(SRC, { recursive: true })
    .filter((file) => file.endsWith(".ts") && !file.startsWith("clients/"))
    .filter((file) =>
      NAMES.some((name) => name.test(withoutExamples(fs.readFileSync(join(SRC, file), "utf8"))))
    );
  assert.deepEqual(naming.filter((file) => !EXCEPTIONS.some(([path]) => path.test(file))), []);
  assert.deepEqual(EXCEPTIONS.filter(([path]) => !naming.some((file) => path.test(file))), []);
});

Deno.test("each client has a folder, and no id or alias means two clients", () => {
  const folders = fs.readdirSync(join(SRC, "clients"), { withFileTypes: true }).filter((it) =>
    it.isDirectory()
  );
  assert.equal(folders.length, CLIENTS.length);
  const names = [...CLIENT_IDS, ...CLIENTS.flatMap(({ aliases = [] }) => aliases)];
  assert.equal(new Set(names).size, names.length);
  assert.deepEqual(
    ["gemini", " Claude-Code", "copilot", "zed", "emacs"].map(findClientId),
    ["gemini-cli", "claude", "github-copilot-agent", "zed", undefined],
  );
});

Deno.test("the hooks find each client's codec, under any of its names", () => {
  for (const { id, aliases = [], hooks } of CLIENTS) {
    for (const name of [id, ...aliases]) assert.equal(findCodec(name), hooks, name);
  }
});
