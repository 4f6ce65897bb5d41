import type { ZodType } from "zod";
import { type Refusal, toRefusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { readRecord } from "../../store/records.ts";

/** The `<id>` of each `<id>.json` in a folder, in order. Hidden files are left out. */
export function listRecordIds({ system }: Store, dir: string): string[] {
  return system.list(dir).flatMap(({ name }) => /^([^.].*)\.json$/.exec(name)?.[1] ?? []);
}

/** The JSON records of a folder with their file names, at most the `last` by name. `skip` gets a damaged one. */
export function readFolder<T>(
  store: Store,
  dir: string,
  schema: ZodType<T>,
  skip: (why: Refusal) => void,
  last = Infinity,
): [string, T][] {
  return listRecordIds(store, dir).slice(-last).flatMap((id): [string, T][] => {
    try {
      const record = readRecord(store.system, `${dir}/${id}.json`, { schema });
      return record ? [[`${id}.json`, record]] : [];
    } catch (error) {
      skip(toRefusal(error));
      return [];
    }
  });
}
