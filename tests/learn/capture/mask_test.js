import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Mask, maskProse } from "../../../src/learn/capture/mask.ts";
import { ECHOES, leakedParts, PASSWORDS, plant, WAYS } from "../../support/passwords.js";
import { sharedData } from "../../support/scratch.js";
import { bash, failed, tool } from "../../support/sessions.js";
import { observed } from "./observed.js";

/** The texts of the stored event. Its digests would hold any few digits by chance. */
function stored(call) {
  const { inputPreview, outputPreview, facts } = observed(call) ?? {};
  return JSON.stringify([inputPreview, outputPreview, facts]);
}

function assertMasked(call, password, innocent) {
  assert.deepEqual(leakedParts(stored(call), password, innocent), [], `${password} in ${stored(call)}`);
}

Deno.test("no part of a password is kept, however it is passed and echoed", () => {
  for (const password of PASSWORDS) {
    for (const way of WAYS) {
      const command = plant(way, password);
      assertMasked(bash(command, `error: cannot run ${command}`, 1), password, way);
      if (!/["']/.test(way)) {
        assertMasked(bash(plant(way, `'${password}'`), `no ${password}`, 1), password, way);
      }
    }
    for (const echo of ECHOES) {
      for (const code of [0, 1]) assertMasked(bash("npm test", plant(echo, password), code), password, echo);
    }
    assertMasked(tool("mcp__db__connect", { dsn: `a:${password}@h`, pw: password, x: password }), password);
    assertMasked(failed("mcp__db__connect", { host: "h" }, `Refused ${password} for a`), password);
  }
});

Deno.test("a plain word is masked where something names it, and wherever the call repeats it", () => {
  const commands = [
    "deploy --password swordfish",
    "DB_PW=swordfish npm test",
    "keytool -storepass swordfish",
    "openssl pkcs12 -passin pass:swordfish",
    "mongosh -u a -p swordfish",
    "curl -su admin:swordfish example.com",
    'curl -H "X-Api-Key: swordfish" example.com',
    "mysqladmin -u root password swordfish",
    "aws configure set aws_secret_access_key swordfish",
    "npm config set //r/:_authToken swordfish",
    './app -dsn "a:swordfish@tcp(h:3306)/d"',
  ];
  for (const command of commands) {
    assertMasked(
      bash(command, "error: cannot use swordfish", 1),
      "swordfish",
      "password",
    );
  }
  assertMasked(bash("npm test", "SMTP_AUTH=swordfish"), "swordfish");
  assertMasked(failed("mcp__db__connect", { password: "swordfish" }, "Refused swordfish"), "swordfish");
});

Deno.test("the parts into which a shell or a URL parser splits a password are masked", () => {
  assertMasked(bash("./login Qx7&moth", "bash: moth: command not found", 127), "Qx7&moth");
  assertMasked(bash("./app db://a:moth/Qx7@h", 'error: invalid port ":moth" after host', 1), "moth/Qx7");
  assertMasked(bash("./login 'moth Qx7 elk'", "error: no login moth Qx7 elk", 1), "moth Qx7 elk");
});

const HARMLESS = [
  "go test -tags=integration -run TestParseV2/empty_input -count=1 ./cmd/cli/...",
  "pytest tests/e2e/test_oauth2.py::TestLogin::test_expired -x --maxfail=3",
  "npm install @types/node@24.1.0 react@18 --legacy-peer-deps",
  "dotnet test src/Game.Tests/Game.Tests.csproj --filter FullyQualifiedName~CameraTests -f net8.0",
  "CC=gcc GOOS=linux GOARCH=arm64 PORT=8080 NODE_OPTIONS=--max-old-space-size=4096 make -j4",
  "docker run --rm -u 1000:1000 -p 5432:5432 postgres:16-alpine",
  "psql -U app -p 5432 -f db/migrations/0007_add_users.sql",
  "git rebase -i HEAD~3",
  "git push -u origin feature/issue-114-retry",
  "git clone git@example.com:team/app.git",
  "curl -fsSL http://localhost:3000/api/v1/health",
  "python3.12 -m mypy src/Vector2.py",
  "./gradlew :app:testDebugUnitTest -DskipTests",
  "deploy --token $DEPLOY_TOKEN",
];

for (const command of HARMLESS) {
  Deno.test(`\`${command}\` is kept whole`, () => {
    const { inputPreview, facts } = observed(bash(command));
    assert.deepEqual([inputPreview, facts.commands], [command, [command]]);
  });
}

Deno.test("what names a masked value, and the folders before it, stay", () => {
  const kept = (command) => observed(bash(command)).inputPreview;
  assert.equal(kept("DB=Xk9mQ2vLp7z APP_DB=Xk9mQ2vLp7z run --key=Xk9mQ2vLp7z"), "… APP_DB=… run --key=…");
  assert.equal(kept("rm -r /tmp/build/tmp.kdWp7xUk8V"), "rm -r /tmp/build/…");
  assert.equal(
    maskProse("Always log in with Xk9mQ2vLp7z, or `db -u a -p tiger`."),
    "Always log in with …, or `db -u a -p …`.",
  );
  assert.equal(maskProse("登入時一律使用Xk9mQ2vLp7z這組"), "登入時一律使用…這組");
});

Deno.test("messages in other languages stay", () => {
  for (
    const text of ["Verzeichnis wurde nie erzeugt", "nie można znaleźć wejścia", "ОШИБКА: файл не найден"]
  ) {
    assert.equal(new Mask().text(text), text);
  }
});

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const ALPHABET = `${LETTERS}${LETTERS.toUpperCase()}0123456789`;

/** Eleven characters with both cases and a digit, as a generator makes them. */
const password = fc.constantFrom(ALPHABET, `${ALPHABET}-_./+=`, `${ALPHABET}!@#$%^&*()-_=+;:,.?|~`)
  .chain((alphabet) =>
    fc.string({ unit: fc.noBias(fc.constantFrom(...alphabet)), minLength: 11, maxLength: 11 })
  )
  .filter((it) => /[a-z]/.test(it) && /[A-Z]/.test(it) && /\d/.test(it));

function plantEverywhere(commands, numRuns) {
  const check = fc.property(fc.noBias(fc.constantFrom(...commands)), password, (command, secret) => {
    const words = command.split(" ");
    const innocent = `${command} ${stored(bash(command, "error: cannot use", 1))}`;
    for (let at = 0; at <= words.length; at++) {
      for (const form of [`'${secret}'`, `--with='${secret}'`, `-x'${secret}'`]) {
        const planted = words.toSpliced(at, 0, form).join(" ");
        assertMasked(bash(planted, `error: cannot use ${secret}`, 1), secret, innocent);
      }
    }
  });
  return fc.assert(check, { seed: 7, numRuns, endOnFailure: true });
}

Deno.test("a random password is masked at every position of a command", () =>
  plantEverywhere([...HARMLESS, ...WAYS.map((way) => plant(way, "x"))], 100));

const archive = sharedData("data/sessions/sessions.tar.gz");

Deno.test("a random password is masked at every position of real sessions' commands", {
  ignore: !archive,
}, async () => {
  const { stdout } = await new Deno.Command("tar", { args: ["xzOf", archive] }).output();
  const found = new TextDecoder().decode(stdout).matchAll(/"command": ?("(?:[^"\\]|\\.){1,200}")/g);
  const commands = [...new Set([...found].map(([, text]) => JSON.parse(text)))];
  assert.ok(commands.length > 500);
  await plantEverywhere(commands, 80);
});

Deno.test("masking twice changes nothing more", () => {
  const check = fc.property(fc.constantFrom(...WAYS, ...ECHOES), password, (form, secret) => {
    const once = maskProse(plant(form, secret));
    assert.equal(maskProse(once), once);
  });
  return fc.assert(check, { seed: 7, numRuns: 1000 });
});
