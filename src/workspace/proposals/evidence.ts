// The evidence of a proposal: a short account of the session, in place of its transcript.
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { PRIVATE } from "../../store/system.ts";
import { splitLines } from "../../text/strings.ts";
import { workspacePath } from "../../store/layout.ts";
import type { SessionReport } from "../ports.ts";
import { referenceTo } from "../reference.ts";
import { type Snapshot, SnapshotReader } from "../snapshot.ts";
import type { Proposal } from "./records.ts";

/** Indented, so that no line of a session's text can pass for a heading of this page. */
const bullet = (text: string) => `- ${splitLines(text).join("\n  ")}`;

function renderEvidence(report: SessionReport): string {
  const sections = {
    Requests: report.requests,
    "Files changed": report.files,
    Commands: report.commands.map(({ command, failed }) => failed ? `${command} (failed)` : command),
    "Notes for later": report.seeds.map(({ text, kind }) => kind ? `${kind}: ${text}` : text),
    "Last answer": report.outcome ? [report.outcome] : [],
    "Security findings": report.findings.map(({ category, rule, where, excerpt }) =>
      `${category} (${rule}) in ${where}: ${excerpt}`
    ),
  };
  const { id, source, messageCount, updatedAt } = report;
  return [
    `# ${report.title || "Session"}`,
    `Session ${id} (${source}), ${messageCount} messages, last active ${updatedAt}.`,
    ...Object.entries(sections).flatMap(([name, lines]) =>
      lines.length > 0 ? [`## ${name}`, lines.map(bullet).join("\n")] : []
    ),
  ].join("\n\n") + "\n";
}

/** Never replaces a file: the evidence of an earlier proposal from the same session stays as it was. */
export function writeEvidence(
  host: Host,
  workspaceId: string,
  report: SessionReport,
): Proposal["evidence"][0] {
  const text = renderEvidence(report);
  const revision = sha256(text);
  for (let n = 1;; n++) {
    const name = n === 1 ? `${report.id}.md` : `${report.id}.${n}.md`;
    const path = workspacePath(host.roots, workspaceId, "session-evidence", name);
    const same = () => host.system.kind(path) === "file" && host.system.readText(path) === text;
    if (host.system.kind(path) === undefined ? host.system.create(path, text, PRIVATE) : same()) {
      return { kind: "session", uri: referenceTo(host.roots, path), revision, observedAt: report.updatedAt };
    }
  }
}

export interface CheckedEvidence {
  uri: string;
  snapshot: Snapshot;
  /** Whether it is still what was proposed from. */
  fresh: boolean;
}

export function checkEvidence(host: Host, { evidence }: Proposal): Promise<CheckedEvidence[]> {
  const snapshots = new SnapshotReader(host);
  return Promise.all(evidence.map(async ({ uri, revision }) => {
    const snapshot = await snapshots.read(uri);
    return { uri, snapshot, fresh: snapshot.state === "file" && snapshot.digest === revision };
  }));
}
