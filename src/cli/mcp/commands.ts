import { runningSessionDirs } from "../../clients/history.ts";
import { clientChoices, findClient } from "../../clients/registry.ts";
import { combineGrants, stores } from "../../sandbox/grant.ts";
import { memoryProposalsDir } from "../../store/layout.ts";
import { selectScopes } from "../../store/roots.ts";
import { type Command, command } from "../command.ts";
import { offerGrant } from "../learn/grants.ts";
import { workspaceGrants } from "../workspace/grants.ts";

export const commands: readonly Command[] = [
  command({
    name: "serve-mcp",
    brief: "Serve memory, lessons and workspaces over MCP",
    details:
      "Speaks on standard input and output. With --http it listens on 127.0.0.1 instead, requires the " +
      "token in KERYX_MCP_TOKEN (or prints a new one), and refuses the workspace tools.",
    examples: ["keryx serve-mcp --harness claude", "keryx serve-mcp --harness cursor --http --port 7337"],
    flags: {
      harness: { brief: "The client's identity (default: KERYX_HARNESS)", ...clientChoices() },
      project: { brief: "The project to serve (default: the one around this folder)", placeholder: "folder" },
      http: { kind: "boolean", brief: "Serve over HTTP on loopback" },
      port: {
        kind: "number",
        brief: "The port for --http; 0 takes a free one",
        default: 7337,
        placeholder: "n",
      },
    },
    findProject: ({ project }) => ({ from: project }),
    grant: ({ roots, env, input }) => {
      const served = combineGrants(offerGrant(roots), {
        needsProject: input.project !== undefined,
        read: stores(roots),
        write: selectScopes(roots).map((scope) => memoryProposalsDir(roots, scope)),
        env: ["KERYX_HARNESS"],
      });
      // Workspaces are not served over HTTP.
      if (input.http) {
        const net = Number(input.port) <= 65535 ? [`127.0.0.1:${input.port}`] : [];
        return combineGrants(served, { net, env: ["KERYX_MCP_TOKEN"] });
      }
      const history = findClient(input.harness ?? env.KERYX_HARNESS ?? "")?.history;
      const read = roots.initialised ? runningSessionDirs(history, roots, env) : [];
      const transcripts = read.length > 0 ? { named: { read }, env: [history!.home.variable] } : {};
      return combineGrants(served, workspaceGrants(roots), transcripts);
    },
    load: async () => (await import("./serve.ts")).serve,
  }),
];
