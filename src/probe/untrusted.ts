// Lists what waits in the default work folder for a person to take over. Only reads.
import { readRecord } from "../store/records.ts";
import { findUntrustedFiles, type Untrusted } from "../store/trust.ts";
import type { ProbeContext } from "./context.ts";
import { isOwnReport, readReports, reportPath } from "./delivery/stored_reports.ts";
import { MEMORY_FILES, SYSTEM_PROMPT_FILE } from "./runs/inputs.ts";
import { Ledger } from "./runs/ledger.ts";
import { listCommands, type Proposal, proposalSchema } from "./runs/proposal.ts";
import { isBookkeeping } from "./runbooks/library.ts";
import { SKILLS_FOLDER } from "./settings.ts";
import { workEntry } from "./trust.ts";

/** The files that tell a run what to do, or what was found before. */
export function findUntrustedWorkFiles({ host, system, path }: ProbeContext): Untrusted[] {
  const below = (dir: string, isWanted: (path: string) => boolean) =>
    [...system.walk(path(dir))].filter((entry) => entry.kind === "file" && isWanted(entry.path))
      .map((entry) => path(dir, entry.path));
  const instructions = [
    ...[...MEMORY_FILES, SYSTEM_PROMPT_FILE].map((name) => path(name)).filter((file) => system.exists(file)),
    ...below(SKILLS_FOLDER, (file) => !isBookkeeping(file.replace(/^.*?\//, ""))),
  ];
  const cases = below("results", (file) => file.endsWith(".json"));
  return [
    ...findUntrustedFiles(host, "probe", instructions, "Instruct the investigator. Read the file first"),
    ...findUntrustedFiles(host, "probe", cases, "Give it to later investigations as an earlier case"),
  ];
}

function readOpenProposals({ system, path, now, settings, tryOrLog }: ProbeContext): Proposal[] {
  const read = (name: string) => readRecord(system, path("remediation", name), { schema: proposalSchema });
  const isOpen = ({ id, status, created_at }: Proposal) =>
    status === "proposed"
      ? now() - created_at <= settings.proposalTtlSeconds
      : system.exists(path("remediation/running", id));
  return system.list(path("remediation")).filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) => tryOrLog(() => read(name)) ?? []).filter(isOpen);
}

function findUntrustedJobs(probe: ProbeContext): Untrusted[] {
  return [...new Ledger(probe).untrusted].map(([key, job]) => {
    const task = job.alert ? `${job.alert.title}\n${job.alert.body}` : job.message ?? "";
    return {
      area: "probe",
      path: probe.path("ledger.jsonl"),
      description: `Start the investigation ${key}: ${task}`.trim(),
      entries: workEntry("job", key, job),
    };
  });
}

function findUntrustedReports(probe: ProbeContext): Untrusted[] {
  const reports = [...readReports(probe, ""), ...readReports(probe, "slack/")];
  return reports.filter((report) => !isOwnReport(probe, report)).map(({ id, name, title, payload }) => ({
    area: "probe",
    path: reportPath(probe, name),
    description: `${name === id ? "Sign and send" : "Post to Slack"} the report "${title}"`,
    entries: workEntry("report", name, payload ?? null),
  }));
}

function findUntrustedProposals(probe: ProbeContext): Untrusted[] {
  const open = readOpenProposals(probe);
  return open.filter(({ id, steps }) => !probe.trust.owns("proposal", id, steps)).map(({ id, steps }) => ({
    area: "probe",
    path: probe.path("remediation", `${id}.json`),
    description: `Offer for approval: ${listCommands(steps).join("; ")}`,
    entries: workEntry("proposal", id, steps),
  }));
}

export function findUntrustedWork(probe: ProbeContext): Untrusted[] {
  return [...findUntrustedJobs(probe), ...findUntrustedReports(probe), ...findUntrustedProposals(probe)];
}
