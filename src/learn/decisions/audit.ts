import type { Store } from "../../store/host.ts";
import { type Scope, SCOPES } from "../../store/roots.ts";
import { readLessons } from "../records/store.ts";
import { ACCEPTANCE_PROBLEMS, acceptanceChecker, lessonCommand } from "./checks.ts";

interface AuditFinding {
  id: string;
  scope: Scope;
  reason: string;
  message: string;
  hint: string;
}

/** Every record that says `accepted` without a matching decision, or cannot be checked. */
export function auditAcceptedRecords(store: Store): { accepted: number; findings: AuditFinding[] } {
  let accepted = 0;
  const findings: AuditFinding[] = [];
  const findProblem = acceptanceChecker(store);
  for (const scope of SCOPES) {
    const { lessons, unreadable } = readLessons(store, scope);
    for (const lesson of lessons.filter(({ status }) => status === "accepted")) {
      accepted++;
      const reason = findProblem(lesson);
      if (!reason) continue;
      const message = `It is not delivered, since ${ACCEPTANCE_PROBLEMS[reason]}`;
      const others = reason === "not-trusted" ? " `keryx trust` takes over all such lessons at once." : "";
      const hint = `Read it and decide with \`${lessonCommand("accept", lesson)}\`, or retire it.${others}`;
      findings.push({ id: lesson.id, scope, reason, message, hint });
    }
    for (const { id, refusal: { reason, message, hint } } of unreadable) {
      findings.push({ id, scope, reason, message, hint });
    }
  }
  return { accepted, findings };
}
