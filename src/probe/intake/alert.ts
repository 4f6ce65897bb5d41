import { sha256 } from "../../store/digest.ts";
import { Refusal } from "../../refusal.ts";
import { asObject, clip, shorten } from "../../text/strings.ts";
import type { Alert } from "../runs/records.ts";

export function badRequest(message: string): Refusal {
  return new Refusal("bad-request", message, "Correct the request.");
}

/** Any JSON value as text: senders give numbers for ids and objects for fields. */
export function toText(value: unknown): string {
  if (value === undefined || value === null) return "";
  try {
    return (typeof value === "string" ? value : JSON.stringify(value)).toWellFormed().trim();
  } catch {
    throw badRequest("A value is nested too deeply");
  }
}

const line = (value: unknown) => toText(value).replace(/[\s\p{Cc}]+/gu, " ");

/** An event as it is stored and shown to the model: clipped, and without secrets. */
export function parseAlert(event: Record<string, unknown>, redact: (text: string) => string): Alert {
  const scrubbed = (text: string, max: number) => text && shorten(redact(shorten(text, max + 1000)), max);
  const id = line(event.event_id);
  const name = line(asObject(event.fields).alertname);
  return {
    source: clip(line(event.source), 120) || "unknown",
    level: clip(line(event.level), 40).toLowerCase(),
    title: scrubbed(line(event.title), 300),
    // Two long ids that begin alike are still two events.
    event_id: id.length > 200 ? `${clip(id, 183)}~${sha256(id).slice(0, 16)}` : id,
    body: scrubbed(toText(event.body), 4000),
    fields: scrubbed(toText(event.fields), 4000),
    condition: scrubbed(name, 300) || undefined,
  };
}
