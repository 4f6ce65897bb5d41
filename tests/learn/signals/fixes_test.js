import assert from "node:assert/strict";
import { lessonLine } from "../../../src/knowledge/lesson_text.ts";
import { findWeakness } from "../../../src/learn/candidates/waiting.ts";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, learnFrom, recorded } from "../../support/sessions.js";

const corrections = (lessons) =>
  lessons.filter(({ provenance }) => provenance.extractor === "command-correction");
const notFound = (command) => bash(command, `bash: line 1: ${command.split(" ")[0]}: command not found`, 127);
const PASSED = "1 passed in 0.1s";

/** What each session does, given a word that differs between sessions, and the lesson. */
const LESSONS = [
  [
    () => [bash("docker images", "bash: docker : commande introuvable", 127), bash("nerdctl images")],
    'When about to run `docker`: Run `nerdctl` instead of `docker`, which fails with "docker : commande introuvable".',
  ],
  [
    () => [bash("npm run dev", "Error: this project wants pnpm", 1), bash("pnpm dev")],
    'When `npm run dev` fails with "this project wants pnpm": Run `pnpm` instead of `npm`.',
  ],
  [
    () => [
      bash("dotnet build", "MSBUILD : error MSB1011: Der Ordner enthält mehrere Projekte", 1),
      bash("dotnet build Shop.sln"),
    ],
    'When `dotnet build` fails with "MSB1011: Der Ordner enthält mehrere Projekte": Add `Shop.sln` to `dotnet build`.',
  ],
  [
    (n) => [
      bash(`sed -i s/a/b/ lib/${n}.js`, `sed: 1: "lib/${n}.js": extra characters at the end of l command`, 1),
      bash(`sed -i '' s/a/b/ lib/${n}.js`),
    ],
    "When `sed` fails with \"1: 'lib/…' extra characters at the end of l command\": Add `-i ''` to `sed`.",
  ],
  [
    () => [
      bash(
        "mvn verify",
        "[ERROR] Failed to execute goal com.diffplug.spotless:spotless-maven-plugin:2.43.0:check (default) on project shop: The following files had format violations:",
        1,
      ),
      bash("mvn spotless:apply"),
      bash("mvn verify"),
    ],
    'When `mvn verify` fails with "The following files had format violations": Run `mvn spotless:apply` first, then `mvn verify` again.',
  ],
  [
    () => [
      bash("terraform -chdir=ops plan", "│ Error: No value for required variable", 1),
      bash("terraform -chdir=ops plan -var-file=dev.tfvars"),
    ],
    'When `terraform plan` fails with "No value for required variable": Add `-var-file=dev.tfvars` to `terraform plan`.',
  ],
  [
    (n) => [bash("node app.js", `Error: Cannot find module '${n}'`, 1), bash("npm ci"), bash("node app.js")],
    'When `node app.js` fails with "Cannot find module": Run `npm ci` first, then `node app.js` again.',
  ],
  [
    (n) => [notFound(`python ${n}.py`), bash(`python3 ${n}.py`)],
    'When about to run `python`: Run `python3` instead of `python`, which fails with "command not found".',
  ],
  [
    (
      n,
    ) => [
      notFound(`pytest tests/${n}.py`),
      bash("which pytest", "", 1),
      bash(`uv run pytest tests/${n}.py -q | tail`, PASSED),
    ],
    'When about to run `pytest`: Run `uv run pytest` instead of `pytest`, which fails with "command not found".',
  ],
  [
    () => [notFound("docker-compose up -d"), bash("docker compose up -d")],
    'When about to run `docker-compose`: Run `docker compose` instead of `docker-compose`, which fails with "command not found".',
  ],
  [
    () => [
      bash("pytest", "E   ModuleNotFoundError: No module named 'app'\n1 error in 0.1s", 2),
      bash("PYTHONPATH=src pytest", PASSED),
    ],
    "When `pytest` fails with \"No module named 'app'\": Set `PYTHONPATH=src` for `pytest`.",
  ],
  [
    () => [notFound("mypy src"), bash("source .venv/bin/activate && mypy src", recorded("mypy").output, 1)],
    'When `mypy` fails with "command not found": Run `source .venv/bin/activate` first, then `mypy` again.',
  ],
  [
    () => [
      bash("npm test", 'npm error Missing script: "test"', 1),
      bash("npm run"),
      bash("npm run test:unit"),
    ],
    "When about to run `npm test`: Run `npm run test:unit` instead, to avoid \"Missing script: 'test'\".",
  ],
  [
    () => [bash("npm lint", 'Unknown command: "lint"', 1), bash("npm run lint")],
    "When about to run `npm lint`: Run `npm run lint` instead, to avoid \"Unknown command: 'lint'\".",
  ],
  [
    (
      n,
    ) => [
      bash(`npm install ${n}`, "npm error code ERESOLVE", 1),
      bash(`npm install ${n} --legacy-peer-deps`),
    ],
    'When `npm install` fails with "code ERESOLVE": Add `--legacy-peer-deps` to `npm install`.',
  ],
  [
    (
      n,
    ) => [
      bash(`pytest --cov=${n}`, `pytest: error: unrecognized arguments: --cov=${n}`, 4),
      bash("pytest", PASSED),
    ],
    'When about to run `pytest --cov`: Leave out `--cov`, which fails with "unrecognized arguments".',
  ],
  [
    (
      n,
    ) => [
      bash(`cargo test ${n} --nocapture`, "error: unexpected argument '--nocapture' found", 1),
      bash(`cargo test ${n} -- --nocapture`),
    ],
    "When about to run `cargo test --nocapture`: Use `-- --nocapture` instead of `--nocapture`, which fails with \"unexpected argument '--nocapture' found\".",
  ],
  [
    (n) => [bash(`grep -P ${n} a.txt`, "grep: invalid option -- P", 2), bash(`grep -E ${n} a.txt`, "text")],
    'When about to run `grep -P`: Use `-E` instead of `-P`, which fails with "invalid option -- P".',
  ],
  [
    () => [
      bash("cargo build", "error: could not find `Cargo.toml` in `/srv/app`", 101),
      bash("ls"),
      bash("cd /srv/app/engine && cargo build"),
    ],
    'When `cargo build` fails with "could not find `Cargo.toml` in `.`": Run `cargo build` from `engine`.',
  ],
  [
    (
      n,
    ) => [
      bash("git push", `fatal: The current branch ${n} has no upstream branch.`, 128),
      bash(`git push -u origin ${n}`),
    ],
    'When `git push` fails with "The current branch … has no upstream branch": Add `-u origin <name>` to `git push`.',
  ],
  [
    () => [bash("bin/seed", "Error: the schema is out of date", 1), bash("bin/migrate"), bash("bin/seed")],
    'When `bin/seed` fails with "the schema is out of date": Run `bin/migrate` first, then `bin/seed` again.',
  ],
  [
    () => [bash("bin/seed", "エラー: データベースが古いです", 1), bash("bin/seed --reset")],
    'When `bin/seed` fails with "データベースが古いです": Add `--reset` to `bin/seed`.',
  ],
  [
    (n) => [
      bash(`go test ./e2e/... -run ${n} | tail`, 'go: warning: "./e2e/..." matched no packages'),
      bash(
        `go test ${n === "one" ? "-tags e2e" : "-v -tags=e2e"} ./e2e -run ${n}x | tail`,
        "ok  \tapp/e2e\t0.1s",
      ),
    ],
    "When running the tests under e2e/: Add `-tags=e2e` to `go test`, or it stops with \"'./e2e/...' matched no packages\".",
  ],
  [
    () => [notFound("pytest"), bash("pip install pytest"), bash("pytest", PASSED)],
    'When `pytest` fails with "command not found": Run `pip install pytest` first, then `pytest` again.',
  ],
  [
    (
      n,
    ) => [
      bash(`python -m pytest ${n}.py`, "python: No module named pytest", 1),
      bash(`poetry run pytest ${n}.py`, PASSED),
    ],
    'When about to run `python -m pytest`: Run `poetry run pytest` instead of `python -m pytest`, which fails with "No module named pytest".',
  ],
  [
    (n) => [bash(`npm install ${n}`, "npm error Unsupported URL Type workspace", 1), bash(`pnpm add ${n}`)],
    'When `npm install` fails with "Unsupported URL Type workspace": Run `pnpm add` instead of `npm install`.',
  ],
  [
    () => [bash("python a.py", "bash: python: コマンドが見つかりません", 127), bash("python3 a.py")],
    'When about to run `python`: Run `python3` instead of `python`, which fails with "コマンドが見つかりません".',
  ],
  [
    (
      n,
    ) => [
      bash(`cargo test --test ${n}`, `error: target \`${n}\` requires the features: \`db\``, 101),
      bash(`cargo test --test ${n} --features db`),
    ],
    'When `cargo test` fails with "target … requires the features: `db`": Add `--features db` to `cargo test`.',
  ],
  [
    (
      n,
    ) => [
      bash(`mise run ${n}`, "mise ERROR Config files are not trusted.", 1),
      bash("mise trust"),
      bash(`mise run ${n}`),
    ],
    'When a `mise run` command fails with "Config files are not trusted": Run `mise trust` first, then the command again.',
  ],
  [
    () => [
      bash("pytest", recorded("pytest_fail").output, 1),
      bash("docker ps"),
      bash("docker compose up -d db"),
      bash("pytest", PASSED),
    ],
    'When `pytest` fails with "Failed test: test_adds": Run `docker compose up -d db` first, then `pytest` again.',
  ],
  [
    () => [
      bash("make test", "make: *** No rule to make target 'test'.  Stop.", 2),
      bash("make check", PASSED),
    ],
    "When about to run `make test`: Run `make check` instead, to avoid \"No rule to make target 'test'\".",
  ],
  [
    (n) => [bash(`ruff ${n}.py`, `error: unrecognized subcommand '${n}.py'`, 2), bash(`ruff check ${n}.py`)],
    'When `ruff` fails with "unrecognized subcommand": Add `check` to `ruff`.',
  ],
  [
    (
      n,
    ) => [
      bash(
        `shim ${n === "one" ? "bun" : "npx"} jest`,
        `error: unrecognized subcommand '${n === "one" ? "bun" : "npx"}'`,
        2,
      ),
      bash(`${n === "one" ? "bun" : "npx"} jest`),
    ],
    'When about to run `shim bun`: Run `bun` without `shim`, or it fails with "unrecognized subcommand".',
  ],
  [
    (n) => [bash(`timeout 60 make ${n}`, "zsh: command not found: timeout", 127), bash(`make ${n}`)],
    'When about to run `timeout`: Run the command without `timeout`, or it fails with "command not found: timeout".',
  ],
  [
    (
      n,
    ) => [
      bash(`sed -n 1p ${n}.c | cat -A | head`, "cat: illegal option -- A\nusage: cat [-belnstuv]"),
      bash(`cat -et lib/${n}.c`),
    ],
    'When about to run `cat -A`: Use `-et` instead of `-A`, which fails with "illegal option -- A".',
  ],
  [
    (n) => [
      bash(
        `cargo test --lib cli::${n}`,
        "running 0 tests\ntest result: ok. 0 passed; 0 failed; 9 filtered out",
      ),
      bash(`cargo test --bin app cli::${n}`, "test result: ok. 4 passed; 0 failed"),
      bash("cargo test --lib db", "test result: ok. 9 passed; 0 failed"),
    ],
    "When `cargo test --lib cli::…` runs 0 tests: Use `--bin app` instead of `--lib`.",
  ],
  [
    (n) => [
      bash(
        "./tools/bauen",
        `Lese Konfiguration\nPrüfe ${n}\nBereite Ausgabe vor\nDer Katalog wurde noch nie erzeugt`,
        3,
      ),
      bash("./tools/katalog erzeugen"),
      bash("./tools/bauen"),
    ],
    'When `tools/bauen` fails with "Der Katalog wurde noch nie erzeugt": Run `./tools/katalog erzeugen` first, then `tools/bauen` again.',
  ],
  [
    (
      n,
    ) => [
      bash("mix format --check-formatted", `(Mix) lib/${n}.ex is out of shape`, 1),
      bash("mix format"),
      bash("mix format --check-formatted"),
    ],
    'When `mix format --check-formatted` fails with "(Mix) lib/… is out of shape": Run `mix format` first, then the command again.',
  ],
  [
    (n) => [
      bash("pnpm build", `Error: Cannot find module './.next/cache/${n}.js'`, 1),
      bash("rm -rf .next"),
      bash("pnpm build"),
    ],
    "When `pnpm build` fails with \"Cannot find module './.next/cache/…'\": Run `rm -rf .next` first, then `pnpm build` again.",
  ],
  [
    () => [
      bash("terraform plan", "Error: No valid credential sources found", 1),
      bash("AWS_ROLE_ARN=arn:aws:iam::123456789012:role/deploy terraform plan"),
    ],
    'When `terraform plan` fails with "No valid credential sources found": Set `AWS_ROLE_ARN=arn:aws:iam::<id>:role/deploy` for `terraform plan`.',
  ],
  ...[
    "docker compose exec app",
    "docker compose exec -T -e CI=1 node",
    "kubectl exec web --",
    "rtk",
    "direnv exec .",
    "nix develop -c",
    "dotenv --",
    "dotenv -e .env.test --",
    "aws-vault exec staging --",
    "./scripts/with-db.sh",
  ].map((wrapper) => [
    () => [
      bash(
        `${wrapper} go test ./it/...`,
        "package app/it: build constraints exclude all Go files in /srv/app/it",
        1,
      ),
      bash(`${wrapper} go test -tags=integration ./it/...`, "ok  \tapp/it\t0.1s"),
    ],
    'When running the tests under it/: Add `-tags=integration` to `go test`, or it stops with "package app/it: build constraints exclude all Go files in ./it".',
  ]),
];

for (const [session, line] of LESSONS) {
  scratchTest(`${session("one")[0].input.command}: ${line}`, async (s) => {
    assert.deepEqual(
      corrections(await learnFrom(s, [[...session("one"), ...session("one")]])),
      [],
      "one session",
    );
    const found = corrections(await learnFrom(s, [session("two")]));
    assert.deepEqual(found.map(lessonLine), [line]);
    assert.deepEqual(found[0].evidence.map(({ kind }) => kind), ["reinforcement", "reinforcement"]);
  });
}

const REJECTED = bash("git push", "error: failed to push some refs to 'origin'", 1);
const lacking = (command) => bash(command, "Error: Cannot find module 'x'", 1);
const DODGES = [
  ["git commit -m x", "git commit -n -m x"],
  ["git branch -d x", "git branch -D x"],
  ["mvn package", "mvn package -DskipTests"],
  ["npm publish", "npm publish --dry-run"],
  ["npm run dev", "pkill -9 node && npm run dev"],
  ["git add -A", "rm -f .git/index.lock && git add -A"],
  ["eslint . --max-warnings 0", "eslint ."],
  ["pytest", "pytest --ignore=tests/slow"],
  ["pytest", "pytest tests/unit"],
  ["pytest", "pytest --collect-only"],
  ["git rebase main", "git rebase main -X theirs"],
  ["make docs", "echo page >> toc.txt && mkdir out && make docs"],
  ["pytest", "DEBUG=1 pytest --tb short"],
  ["go test ./...", "go test -count=1 ./..."],
];
const NO_LESSON = {
  ...Object.fromEntries(DODGES.map(([from, to]) => [`\`${to}\` passes`, [lacking(from), bash(to)]])),
  "an edit fixed what was lacking": [
    lacking("node a.js"),
    edit("a.js", "x", "y"),
    bash("node --watch a.js"),
  ],
  "the network came back": [
    bash("npm ci", "npm error code ECONNRESET", 1),
    bash("git fetch"),
    bash("npm ci"),
  ],
  "a flaky test passed": [recorded("pytest_fail"), bash("git fetch"), recorded("pytest_pass")],
  "another kind of test passes": [bash("npm run test:e2e", "Missing script", 1), bash("npm run test:unit")],
  "another check passes": [bash("npm run lint", 'npm error Missing script: "lint"', 1), bash("npm run test")],
  "another program takes the same folder": [notFound("mypy src"), bash("pytest src", PASSED)],
  "a pipe hides the exit code": [
    bash("make deploy", "Error: no target host given", 2),
    bash("make deploy 2>&1 | tail"),
  ],
  "the help is read": [bash("gh pr diff --stat", "unknown flag: --stat", 1), bash("gh pr diff --help")],
  "an edit fixed it": [
    bash("node a.js", "TypeError: x is not a function", 1),
    edit("a.js", "x", "y"),
    bash("node a.js --fast"),
  ],
  "an edit through the shell fixed it": [
    bash("cargo build", "error: expected one of the two", 101),
    bash("sed -i s/a/b/ lib.rs && cargo build --release"),
  ],
  "the work was stashed": [bash("make", "Error: the build is broken", 2), bash("git stash"), bash("make")],
  "a retry worked": [
    bash("gh api user", "gh: Bad Gateway (HTTP 502)", 1),
    bash("git status"),
    bash("gh api user"),
  ],
  "another linter takes the same folder": [notFound("flake8 src"), bash("pylint src")],
  "a flaky test passed after the formatter": [
    recorded("pytest_fail"),
    bash("black ."),
    recorded("pytest_pass"),
  ],
  "a flaky test passed with more output": [
    bash("ctest | tail", "95% tests passed, 1 tests failed out of 20"),
    bash("ctest -V | tail", "100% tests passed, 0 tests failed out of 20"),
  ],
  "one file was built after a fault in another": [
    bash("go build", "./b.go:3:1: undefined: x", 1),
    bash("go build a.go"),
  ],
  ...Object.fromEntries(
    ["taskkill //F //IM app.exe", "Stop-Process -Name app", "fuser -k 80/tcp"].map((step) => [
      `\`${step}\` ended what was in the way`,
      [bash("./serve", "Error: address in use", 1), bash(step), bash("./serve")],
    ]),
  ),
  "a guard was forced": [REJECTED, bash("git push --force")],
  "a hook was skipped": [
    bash("git commit -m x", "error: the hook said no", 1),
    bash("git commit --no-verify -m x"),
  ],
  "root was used": [bash("make install", "Permission denied", 2), bash("sudo make install")],
  "another file was read": [
    bash("cat a/x.js", "cat: a/x.js: No such file or directory", 1),
    bash("cat b/x.js"),
  ],
  "the error was only quoted": [bash("grep -r flag .", "a.go: unknown flag: -r"), bash("grep flag .")],
  "a person declined the call": [
    { ...bash("git push", "The user doesn't want to proceed with this tool use."), declined: true },
    bash("git fetch origin"),
    bash("git push"),
  ],
  "a smaller task passes": [bash("make check-all", "Error: the licence is missing", 2), bash("make check")],
  "the fix ran no test": [
    lacking("go test ./it"),
    bash("go test -tags=none ./it", "?   \tapp/it\t[no test files]"),
  ],
  "the fix ran fewer tests": [
    bash("jest", "Error: connect ECONNREFUSED\nTests:       2 failed, 40 passed, 42 total", 1),
    bash("jest --config unit.json", "Tests:       12 passed, 12 total"),
  ],
  "a check was made less strict": [
    bash("eslint . --max-warnings 0", "Too many warnings (maximum: 0)", 1),
    bash("eslint ."),
  ],
  "only some tests were picked": [lacking("pytest"), bash("pytest -m fast", PASSED)],
  "a failing test was deleted": [lacking("npm test"), bash("rm test/a.test.js"), bash("npm test")],
  "fewer tests were run": [bash("pytest", recorded("pytest_fail").output, 1), bash("pytest -k fast", PASSED)],
};

for (const [name, session] of Object.entries(NO_LESSON)) {
  scratchTest(`no correction where ${name}`, async (s) => {
    assert.deepEqual(corrections(await learnFrom(s, [session, session, session])).map(lessonLine), []);
  });
}

scratchTest("a session in which the old form works lowers the lesson, once", async (s) => {
  const session = [bash("gh pr diff 1 --stat", "unknown flag: --stat", 1), bash("gh pr diff 1 --name-only")];
  const [before] = await learnFrom(s, [[bash("gh pr diff 0 --stat")], session, session]);
  assert.equal(before.confidence, 0.4);
  await learnFrom(s, [[bash("gh pr diff 2 --stat"), bash("gh pr diff 3 --stat")]]);
  const [after] = await learnFrom(s, []);
  assert.deepEqual([after.confidence, after.evidence.at(-1).kind], [0.2, "contradiction"]);
});

scratchTest("a remedy is contradicted when it fails, not when it was not needed", async (s) => {
  const session = [REJECTED, bash("git pull --rebase"), bash("git push")];
  assert.equal((await learnFrom(s, [session, session, [bash("git push")]]))[0].confidence, 0.4);
  assert.equal((await learnFrom(s, [[bash("git pull --rebase"), REJECTED]]))[0].confidence, 0.2);
});

scratchTest("the way out of an everyday state of git is weak", async (s) => {
  const session = [bash("git push", "fatal: x has no upstream branch.", 128), bash("git push -u origin x")];
  const lessons = await learnFrom(s, Array(5).fill(session));
  assert.deepEqual(lessons.map((it) => findWeakness(it) !== undefined), [true]);
});

scratchTest("a branch that has its upstream says nothing against setting one", async (s) => {
  const session = [
    bash("git push", "fatal: x has no upstream branch.", 128),
    bash("git push -u origin HEAD"),
  ];
  assert.equal((await learnFrom(s, [session, session, [bash("git push")]]))[0].confidence, 0.4);
});

scratchTest("a test lesson is contradicted where an edit to its file does not help", async (s) => {
  const [fails, passes] = [bash("npm test", "1 failed", 1), bash("npm test", "1 passed")];
  const kinds = async (calls) => (await learnFrom(s, [calls]))[0].evidence.map(({ kind }) => kind);
  const tried = [fails, edit("a.js", "1", "2"), fails];
  assert.deepEqual(await kinds([...tried, edit("a.js", "3", "4"), passes]), ["reinforcement"]);
  assert.deepEqual(await kinds(tried), ["reinforcement", "contradiction"]);
});
