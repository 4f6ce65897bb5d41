// The sessions behind tests/fixtures/passwords, which release 1.0.0 imported and extracted.
import { bash, edit, transcript } from "./sessions.js";

export const STORED_PASSWORDS = ["Xk9mQ2vLp7z", "Zq7wK2rmP9x", "Jw5nyT8cRb4", "Hb3sVq8nWt6", "Fd7gLc4yNs2"];
const [inEvidence, inText, inId, inOutput, atCut] = STORED_PASSWORDS;

const CALLS = [
  bash(`twine upload -p ${inEvidence} dist/app.whl`, "twine: error: unrecognized arguments: --sign", 2),
  bash(`npm install zod --otp ${inEvidence}`, "npm error code ERESOLVE", 1),
  bash(`npm install zod --otp ${inEvidence} --legacy-peer-deps`),
  bash("make seed", "Error: environment variable DB_PW is not set", 1),
  bash(`DB_PW=${inText} make seed`),
  bash(`pytest --db ${inId}`, "FAILED tests/test_db.py::test_login - denied\n1 failed in 0.1s", 1),
  edit("/srv/app/db.py", "a", "b"),
  bash(`pytest --db ${inId}`, "1 passed in 0.1s"),
  bash("npm test", `APP_KEY=${inOutput}`),
  bash(`./login ${"--verbose ".repeat(18)}--with   ${atCut}`),
];

export const PASSWORD_TRANSCRIPTS = [0, 1].map((n) =>
  transcript(CALLS, { id: `old-${n}`, at: Date.UTC(2026, 0, 1 + n) })
);
