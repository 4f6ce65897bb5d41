import type { ZodType } from "zod";
import { type Refusal, toRefusals } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { readRecord } from "../../store/records.ts";

/** The JSON records of a folder with their file names, at most the `last` by name. `skip` gets a damaged one. */
export function readFolder<T>(
  { system }: Store,
  dir: string,
  schema: ZodType<T>,
  skip: (why: Refusal) => void,
  last = Infinity,
): [string, T][] {
  const names = system.list(dir).map(({ name }) => name).filter((name) => /^[^.].*\.json$/.test(name));
  return names.slice(-last).flatMap((name): [string, T][] => {
    try {
      const record = readRecord(system, `${dir}/${name}`, { schema });
      return record ? [[name, record]] : [];
    } catch (error) {
      skip(toRefusals(error)[0]!);
      return [];
    }
  });
}
