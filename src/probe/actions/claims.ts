import * as z from "zod";
import { sha256 } from "../../store/digest.ts";
import { readRecord, recordText, writeRecord } from "../../store/records.ts";
import { errorMessage, Refusal } from "../../refusal.ts";
import { PRIVATE } from "../../store/system.ts";
import { schemaVersion } from "../runs/records.ts";
import type { ProbeContext } from "../context.ts";

export type Answer = Record<string, unknown>;

export const claimSchema = z.looseObject({
  schemaVersion,
  key: z.string(),
  claimed_at: z.number(),
  answer: z.record(z.string(), z.unknown()).nullish(),
  settled_at: z.number().optional(),
});

/** Acts on a button press once, however often a chat platform delivers it. */
export class ActionClaims {
  private readonly underWay = new Map<string, Promise<Answer>>();

  constructor(private readonly probe: ProbeContext) {}

  /**
   * Claims the key, acts, and stores the answer for redeliveries. A claim that a dead process left without an
   * answer is acted on again, so `act` must recognise its own earlier work by the claim's id.
   */
  async once(key: string, act: (id: string) => Promise<Answer>): Promise<Answer> {
    const { system } = this.probe;
    const id = sha256(key).slice(0, 24);
    const first = this.underWay.get(id);
    if (first) return { ...await first, duplicate: true };

    const path = this.probe.path("actions", `${id}.json`);
    const claim = { schemaVersion: 1, key, claimed_at: this.probe.now(), answer: null };
    const fresh = this.claim(path, recordText(claim));
    const stored = fresh ? undefined : readRecord(system, path, { schema: claimSchema })?.answer;
    if (stored) return { ...stored, duplicate: true };

    const answering = act(id).then((answer) => {
      writeRecord(system, path, { ...claim, answer, settled_at: this.probe.now() }, PRIVATE);
      return answer;
    }, (error) => {
      system.remove(path);
      throw error;
    }).finally(() => this.underWay.delete(id));
    this.underWay.set(id, answering);
    return answering;
  }

  private claim(path: string, text: string): boolean {
    try {
      return this.probe.system.create(path, text, PRIVATE);
    } catch (error) {
      throw new Refusal(
        "not-recorded",
        `The button press could not be recorded: ${errorMessage(error)}`,
        "Send it again.",
      );
    }
  }
}
