import { sessionsDir } from "../../store/layout.ts";
import { namedPaths, type Rows } from "../row.ts";

export const rows: Rows = {
  "session list": ({ roots }) => ({ read: [sessionsDir(roots)] }),
  "session show": ({ roots }) => ({ read: [sessionsDir(roots)] }),
  "session import": (call) => ({
    write: [sessionsDir(call.roots)],
    named: { read: namedPaths(call, "transcript") },
  }),
  "session delete": ({ roots }) => ({ write: [sessionsDir(roots)] }),
};
