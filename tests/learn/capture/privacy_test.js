import assert from "node:assert/strict";
import * as fc from "fast-check";
import { observationSchema } from "../../../src/learn/capture/schema.ts";
import { parseCommandLine } from "../../../src/text/shell/parse.ts";
import { plainCommandLine } from "../../../src/text/shell/plain.ts";
import { bash, edit, recorded } from "../../support/sessions.js";
import { observed } from "./observed.js";

const SEEDED = { seed: 7, numRuns: 300 };
const MARK = "zebra_crossing";
const stored = (call, fields) => JSON.stringify(observed(call, fields));

const PRINTERS = [
  "cat a.js",
  "sed -n 1,9p a.js",
  "grep -rn x src | head",
  "git -C . --no-pager diff",
  "git show HEAD:a.js",
  "npm test; tail -5 a.js",
  "ls | xargs cat",
  "true | grep x a.js",
  "sudo -n head a.js",
  "/usr/bin/awk 1 a.js",
  "for f in *.js; do cat $f; done",
  'while read l; do printf "%s" "$l"; done < a.js',
  'echo "$(cat a.js)"',
  "source .env && echo $NAME",
  `python3 -c "print(open('a.js').read())"`,
  "node -p 'fs.readFileSync(`a.js`)'",
  "bash -lc 'cat a.js'",
  "docker exec web cat a.js",
  "gofmt a.go",
  "black --diff a.py",
  "gh pr diff 3",
  "jq . a.json",
];

for (const command of PRINTERS) {
  Deno.test(`nothing that \`${command}\` prints is kept`, () => {
    for (const exitCode of [0, 1]) {
      assert.doesNotMatch(stored(bash(command, `Error: ${MARK} here`, exitCode)), /zebra/);
    }
  });
}

for (
  const command of [
    "./show.sh",
    "python tools/dump.py a.js",
    "make config",
    "npm run show",
    "git notes show",
    "gcc -E a.c",
  ]
) {
  Deno.test(`of what \`${command}\` prints, only an error is kept`, () => {
    assert.doesNotMatch(stored(bash(command, `${MARK} is the first line`)), /zebra/);
    const output = `${MARK}\n${MARK}\nError: the file is not valid`;
    assert.equal(observed(bash(command, output, 1)).outputPreview, "the file is not valid");
  });
}

const WRITERS = [
  `{ echo ${MARK}; echo b; } > a.js`,
  `TEXT="the ${MARK} is here"; ./write.sh`,
  `gh issue create --title "Mend the ${MARK} page"`,
  `awk 'BEGIN {print "${MARK}"}' > a.js`,
  `cat > a.js <<'EOF'\n${MARK}\nEOF`,
  `tee a.js <<< ${MARK}`,
  `echo ${MARK} >> a.js`,
  `printf '%s' "${MARK}" | tee a.js`,
  `sed -i 's/a/${MARK}/' a.js`,
  `perl -pi -e 's/a/${MARK}/' a.js`,
  `python3 - <<EOF\nwrite("${MARK}")\nEOF`,
  `git commit -m "$(cat <<'EOF'\n${MARK}\nEOF\n)"`,
  `claude -p ${MARK}`,
];

for (const command of WRITERS) {
  Deno.test(`the text in ${JSON.stringify(command)} is not kept`, () => {
    assert.doesNotMatch(stored(bash(command)), /zebra/);
    assert.doesNotMatch(stored(bash(command), { hook_event_name: "PreToolUse" }), /zebra/);
  });
}

Deno.test("no tool's content, result or quoted source is kept", () => {
  const calls = [
    edit("/srv/app/a.js", MARK, `${MARK}2`),
    { ...edit("/srv/app/a.js", MARK, "b"), output: `String not found.\nString: ${MARK}`, exitCode: 1 },
    { tool: "MultiEdit", input: { file_path: "a.js", edits: [{ old_string: MARK, new_string: MARK }] } },
    { tool: "Write", input: { file_path: "a.js", content: MARK }, output: MARK },
    { tool: "Read", input: { file_path: "a.js" }, output: MARK },
    { tool: "Task", input: { prompt: MARK, description: MARK }, output: MARK },
    { tool: "WebSearch", input: { query: `why ${MARK}` } },
    { tool: "SlashCommand", input: { command: `/review ${MARK}` } },
    { tool: "TodoWrite", input: { todos: [{ content: MARK }] } },
    { tool: "mcp__files__write", input: { path: "a.js", text: MARK }, output: MARK },
    bash(
      "golangci-lint run",
      `a.go:1:1: string \`${MARK}\` has 3 occurrences (goconst)`.replace(/^/, "x\n".repeat(120)),
      1,
    ),
    bash("grep -n x a.go; go vet", `a.go:3: the ${MARK} sentence (foo)`),
    bash("make fmt", `diff a.go.orig a.go\n${MARK}`),
  ];
  for (const call of calls) assert.doesNotMatch(stored(call), /zebra/);
  const sources = {
    ruff: "import os",
    rubocop: "def Load",
    deno_check: "export function",
    shellcheck: "cd $1",
  };
  for (
    const [name, source] of Object.entries({
      ...sources,
      bun_fail: "expect(2",
      gcc: "int main",
      clippy: "let spare",
    })
  ) {
    assert.ok(recorded(name).output.includes(source) && !stored(recorded(name)).includes(source), name);
  }
});

Deno.test("what a person says when declining a call is not kept, and is no test failure", () => {
  const error = `The user doesn't want to proceed with this tool use. The user said: ${MARK}`;
  const { outputPreview, facts } = observed(bash("npm test", "", 1), { error });
  assert.deepEqual([outputPreview, facts], ["", { version: 2 }]);
});

Deno.test("no part of a secret is kept, wherever it stands", () => {
  const value = "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY2zA4bC6d";
  const texts = [
    `export API_TOKEN=${value}`,
    `curl -H "Authorization: Bearer ${value}" https://example.com`,
    `migrate postgres://app:${value}@db/x`,
    `deploy --token ${value}`,
    `vault login ${value}`,
    `run ${"x ".repeat(93)}ghp_${value}`,
    `run ${"x ".repeat(3000)}&& deploy --password ${value}`,
  ];
  for (const text of texts) {
    for (
      const call of [
        bash(text),
        bash("make", text),
        bash("make test", `not ok 1 - ${text}`, 1),
        bash("make", `error: ${text}`, 1),
      ]
    ) {
      assert.ok(
        !stored(call).includes(value.slice(0, 5)) && !stored(call).includes(value.slice(-5)),
        stored(call),
      );
    }
  }
  assert.equal(observed(bash(texts[0])).inputPreview, "[redacted:secret]");
});

Deno.test("paths become relative, and no home folder is named", () => {
  const text = "ls /srv/app/src /srv/app-old -I/srv/app /var/people/ada/x /Users/bob/y C:\\Users\\cy\\z";
  assert.equal(observed(bash("make", text)).outputPreview, "ls ./src /srv/app-old -I. ~/x ~/y ~\\z");
  const path = (file_path) =>
    JSON.parse(observed({ tool: "Read", input: { file_path } }).inputPreview).file_path;
  assert.deepEqual(["/srv/app/src/a.js", "/etc/private/b.conf", "/var/people/ada"].map(path), [
    "src/a.js",
    "b.conf",
    "~",
  ]);
});

Deno.test("no login or e-mail address is kept, and a word that looks like one stays", () => {
  const kept = (text) => observed(bash(`run ${text}`)).inputPreview.slice(4);
  assert.equal(
    kept("/tmp/pytest-of-ada ada@host -U ada ada/fix bo@example.com"),
    "/tmp/pytest-of-<user> <user>@host -U <user> <user>/fix <email>",
  );
  assert.equal(kept("/mnt/c/Users/bob/x /var/home/bob C:\\\\Users\\\\bob"), "~/x ~ ~");
  const plain = "adapter --ada-mode git@example.com:a/b zod@4.1.0";
  assert.equal(kept(plain), plain);
});

Deno.test("keryx's own commands and tools are not observed", () => {
  const own = [
    "keryx learn review",
    'cd x && "/opt/my tools/keryx" doctor | head',
    "$K learn list",
    "sh -c 'keryx status'",
  ];
  for (const command of own) assert.equal(observed(bash(command, "not ok 1 - adds")), undefined, command);
  assert.equal(observed({ tool: "mcp__keryx__memory_search", input: {} }), undefined);
  assert.ok(observed(bash("grep keryx README.md")));
});

Deno.test("a cut leaves no half character, and odd identifiers are replaced", () => {
  assert.equal(observed(bash("make", `${"a".repeat(199)}😀`)).outputPreview, "a".repeat(199));
  const event = observed(bash("make"), {
    session_id: "../a b",
    tool_use_id: "x".repeat(129),
    tool_name: "a b",
  });
  assert.match(`${event.sessionId} ${event.toolUseId} ${event.tool}`, /^h-\w{16} h-\w{16} other$/);
});

Deno.test("any command and output give a valid, bounded event", () => {
  const pieces = [
    "a",
    " ",
    "\n",
    "'",
    '"',
    "$(",
    ")",
    "|",
    "&&",
    "<<E",
    "`",
    "😀",
    "\ud83d",
    "a.go:1:1: x (r)",
    "error: ",
    "/",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 200, size: "max" }).map((it) => it.join(""));
  return fc.assert(
    fc.property(text, text, fc.nat(1), (command, output, exitCode) => {
      const event = observed(bash(command, output, exitCode));
      observationSchema.parse(event);
      assert.ok(event.inputPreview.isWellFormed() && event.outputPreview.isWellFormed());
      assert.ok(JSON.stringify(event).length < 16_000);
    }),
    SEEDED,
  );
});

Deno.test("the short cut for plain command lines agrees with the shell parser", () => {
  const word = fc.constantFrom(
    ..."go test ./... -v a=b --x=1,2 && | 2>&1 time if ! export a+=1 @x : . 2 || ; a; a|b |& ~ *.go A=1"
      .split(" "),
    ...[
      "'a b'",
      '"a|b"',
      `--x="it's"`,
      '"a\\|b"',
      '"$a"',
      "''",
      "'a\nb'",
      "2>/dev/null",
      "> /dev/null",
      "a2>&1",
      "'",
      "go",
      "go",
    ],
    "",
  );
  let plainLines = 0;
  const check = fc.property(fc.array(word, { minLength: 1, maxLength: 6 }), (words) => {
    const plain = plainCommandLine(words.join(" "));
    if (!plain) return;
    plainLines++;
    assert.deepEqual(plain, parseCommandLine(words.join(" ")));
  });
  return Promise.resolve(fc.assert(check, { ...SEEDED, numRuns: 10_000 })).then(() =>
    assert.ok(plainLines > 200)
  );
});
