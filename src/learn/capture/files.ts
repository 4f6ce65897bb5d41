// The observation files: one for each day, and numbered ones for what was imported on that day.
import type { Store } from "../../store/host.ts";
import { streamLines, tryParseJson } from "../../store/jsonl.ts";
import type { Observation } from "./event.ts";
import { isObservation } from "./is_observation.ts";
import { observationsDir } from "../../store/layout.ts";
import { RETENTION_DAYS } from "./settings.ts";
import { utcDay } from "../../store/days.ts";

export interface ObservationFile {
  name: string;
  path: string;
  day: string;
  imported: boolean;
}

/** How evidence names one event. */
export function observationRef(file: string, line: number): string {
  return `.metaproject/data/learning/observations/${file}#L${line}`;
}

/** Oldest first. */
export function observationFiles({ system, roots }: Store): ObservationFile[] {
  const dir = observationsDir(roots);
  return system.list(dir).flatMap(({ name, kind }) => {
    const day = /^(\d{4}-\d\d-\d\d)(?:\.import-\d+)?\.jsonl$/.exec(name)?.[1];
    return day && kind === "file"
      ? [{ name, path: `${dir}/${name}`, day, imported: name.includes("import") }]
      : [];
  });
}

export function expiredFiles(host: Store, agedAt: Date): ObservationFile[] {
  const oldest = utcDay(agedAt, -RETENTION_DAYS);
  return observationFiles(host).filter(({ day }) => day < oldest);
}

/** Streams a file's events with their line numbers. A torn or foreign line comes as undefined. */
export function* readEvents(
  { system }: Store,
  file: ObservationFile,
): Generator<[Observation | undefined, number]> {
  let number = 0;
  for (const line of streamLines(system, file.path, 1 << 20)) {
    number++;
    if (line === "") continue;
    const value = tryParseJson(line);
    yield [isObservation(value) ? value : undefined, number];
  }
}

export function countLines(host: Store, path: string): number {
  let lines = 0;
  for (const line of streamLines(host.system, path)) if (line !== "") lines++;
  return lines;
}
