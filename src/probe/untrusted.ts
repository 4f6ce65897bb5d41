// Lists what waits in the default work folder for a person to take over. Only reads.
import { readRecord } from "../store/records.ts";
import { findUntrustedFiles, type Untrusted } from "../store/trust.ts";
import type { ProbeContext } from "./context.ts";
import { isOwnLetter, letterPath, readLetters } from "./delivery/letters.ts";
import { MEMORY_FILES, SYSTEM_PROMPT_FILE } from "./runs/inputs.ts";
import { Ledger } from "./runs/ledger.ts";
import { type Proposal, proposalSchema } from "./runs/proposal.ts";
import { isBookkeeping } from "./runbooks/library.ts";
import { workEntry } from "./trust.ts";

/** The files that tell a run what to do, or what was found before. */
function listWorkFiles({ system, path }: ProbeContext): { instructions: string[]; cases: string[] } {
  const below = (dir: string) => [...system.walk(path(dir))].filter(({ kind }) => kind === "file");
  const skills = below(".claude/skills").filter((file) => !isBookkeeping(file.path.replace(/^.*?\//, "")));
  return {
    instructions: [
      ...[...MEMORY_FILES, SYSTEM_PROMPT_FILE].map((name) => path(name)).filter((file) =>
        system.exists(file)
      ),
      ...skills.map((file) => path(".claude/skills", file.path)),
    ],
    cases: below("results").filter(({ name }) => name.endsWith(".json")).map((file) =>
      path("results", file.path)
    ),
  };
}

function readOpenProposals({ system, path, now, settings }: ProbeContext): Proposal[] {
  return system.list(path("remediation")).filter(({ name }) => name.endsWith(".json")).flatMap(({ name }) => {
    try {
      return readRecord(system, path("remediation", name), { schema: proposalSchema }) ?? [];
    } catch {
      // The service names it, and can approve nothing from it.
      return [];
    }
  }).filter(({ id, status, created_at }) =>
    status === "proposed"
      ? now() - created_at <= settings.proposalTtlSeconds
      : system.exists(path("remediation/running", id))
  );
}

function findUntrustedJobs(probe: ProbeContext, ledger: Ledger): Untrusted[] {
  return [...ledger.untrusted].map(([key, job]) => ({
    area: "probe",
    path: probe.path("ledger.jsonl"),
    description: `Start the investigation ${key}: ${
      job.alert ? `${job.alert.title}\n${job.alert.body}` : job.message ?? ""
    }`.trim(),
    entries: workEntry("job", key, job),
  }));
}

export function findUntrustedWork(probe: ProbeContext): Untrusted[] {
  const { path, trust } = probe;
  const letters = [...readLetters(probe, ""), ...readLetters(probe, "slack/")];
  return [
    ...findUntrustedJobs(probe, new Ledger(probe)),
    ...letters.filter((letter) => !isOwnLetter(probe, letter)).map((
      { id, name, title, payload },
    ): Untrusted => ({
      area: "probe",
      path: letterPath(probe, name),
      description: `${name === id ? "Sign and send" : "Post to Slack"} the report "${title}"`,
      entries: workEntry("report", name, payload ?? null),
    })),
    ...readOpenProposals(probe).filter(({ id, steps }) => !trust.owns("proposal", id, steps)).map((
      { id, steps },
    ): Untrusted => ({
      area: "probe",
      path: path("remediation", `${id}.json`),
      description: `Offer for approval: ${steps.map(({ command }) => command).join("; ")}`,
      entries: workEntry("proposal", id, steps),
    })),
  ];
}

export function findUntrustedWorkFiles(probe: ProbeContext): Untrusted[] {
  const { host } = probe;
  const { instructions, cases } = listWorkFiles(probe);
  return [
    ...findUntrustedFiles(host, "probe", instructions, "Instruct the investigator. Read the file first"),
    ...findUntrustedFiles(host, "probe", cases, "Give it to later investigations as an earlier case"),
  ];
}
