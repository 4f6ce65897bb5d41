// Events that an earlier release stored lack facts that their transcript still gives.
import type { Host } from "../../store/host.ts";
import { appendToGroup } from "../../text/groups.ts";
import type { Observation } from "../capture/event.ts";
import type { ObservationFile } from "../capture/files.ts";
import { rewriteObservations } from "../capture/rewrite.ts";

interface Place {
  file: ObservationFile;
  line: number;
}

function isCallEnd({ event }: Observation): boolean {
  return event === "tool-complete" || event === "tool-failed";
}

function callKey({ sessionId, toolUseId, inputDigest }: Observation): string {
  return `${sessionId} ${toolUseId ?? inputDigest}`;
}

export class OutdatedEvents {
  private readonly places = new Map<string, Place[]>();
  /** By file and line: the new fields, as JSON, which holds no reference to the output that they came from. */
  private readonly updates = new Map<ObservationFile, Map<number, string>>();

  add(event: Observation, place: Place): void {
    if (!isCallEnd(event) || event.facts?.version !== undefined) return;
    if (!event.facts && event.event === "tool-complete" && String(event.inputPreview).startsWith("{")) return;
    appendToGroup(this.places, callKey(event), place);
  }

  /** Notes the facts of a call that is stored without them. False if it has them, or has none to gain. */
  update(event: Observation): boolean {
    const { inputPreview, outputPreview, facts, inputDigest } = event;
    // A hook that is given no id for a call knows it only by its input.
    const key = [callKey(event), `${event.sessionId} ${inputDigest}`].find((it) =>
      this.places.get(it)?.length
    );
    const place = facts && isCallEnd(event) && key && this.places.get(key)!.shift();
    if (!place) return false;
    const ofFile = this.updates.get(place.file) ?? new Map<number, string>();
    ofFile.set(place.line, JSON.stringify({ inputPreview, outputPreview, facts }));
    this.updates.set(place.file, ofFile);
    return true;
  }

  /** Needs write access to the observations. */
  async save(host: Host): Promise<void> {
    for (const [file, lines] of this.updates) {
      await rewriteObservations(host, file, (line, number) => {
        const fields = lines.get(number);
        return fields ? JSON.stringify({ ...JSON.parse(line), ...JSON.parse(fields) }) : line;
      });
    }
  }
}
