import { lessonSchema } from "../knowledge/lesson.ts";
import { skillProposalSchema } from "./apply/skill.ts";
import { dropSchema, extractMarkSchema, observationSchema } from "./capture/schema.ts";
import { transcriptMarkSchema } from "./capture/transcript_mark.ts";
import { ledgerSchema } from "./impact/ledger.ts";
import { indexSchema } from "./records/index_file.ts";
import { graduationSchema } from "./graduation/proposal.ts";
import { guardEventSchema, guardIndexSchema } from "./guard/schema.ts";
import { snapshotSchema } from "./health/snapshot.ts";
import { learningConfigSchema } from "./model/config.ts";
import { modelRunSchema } from "./model/signal.ts";
import { promptChoiceSchema, promptTracesSchema } from "./prompts/schema.ts";
import { referencesSchema } from "./references/record.ts";
import { decisionSchema } from "./records/decision_schema.ts";
import { sharedLessonSchema } from "./records/shared.ts";
import { commentsSchema } from "./reviews/comments.ts";
import { reviewConfigSchema } from "./reviews/config.ts";

export const published = {
  "learned-pattern": lessonSchema,
  "learning-config": learningConfigSchema,
  "learning-decision": decisionSchema,
  "learning-index": indexSchema,
  "learning-proposal": skillProposalSchema,
  "learning-references": referencesSchema,
  "learning-impact": ledgerSchema,
  "guard-event": guardEventSchema,
  "guard-index": guardIndexSchema,
  observation: observationSchema,
  "observation-drop": dropSchema,
  "observation-mark": extractMarkSchema,
  "transcript-mark": transcriptMarkSchema,
  "learning-graduation": graduationSchema,
  "learning-model-run": modelRunSchema,
  "prompt-choice": promptChoiceSchema,
  "prompt-traces": promptTracesSchema,
  "health-snapshot": snapshotSchema,
  "review-comments": commentsSchema,
  "review-learning-config": reviewConfigSchema,
  "shared-lesson": sharedLessonSchema,
};
