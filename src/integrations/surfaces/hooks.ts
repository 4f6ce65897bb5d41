import type { HooksPlace } from "../../clients/client.ts";
import { isObject, shellQuote } from "../../text/strings.ts";
import type { Settings } from "../../store/settings.ts";
import type { Handler, Target, Work } from "../work.ts";

const SENTINEL_KEY = "_keryxManaged";

type Hooks = Target<HooksPlace>;

const sentinelOf = ({ surface }: Hooks) =>
  surface === "observe" ? "learning-observer-hooks" : "lessons-hooks";
const wordsOf = ({ surface, place }: Hooks) =>
  `learn ${surface === "observe" ? "observe" : "context"} --hook ${place.dialect}`;
const listOf = (value: unknown): unknown[] => Array.isArray(value) ? value : [];

/** Holds no path, and does nothing for a teammate without keryx. */
function sharedCommand(target: Hooks): string {
  const { localPath } = target.place;
  const words = wordsOf(target);
  // The client runs the hooks of both scopes. A doubled event is counted once, but lessons would be read twice.
  const unlessLocal = target.surface === "lessons" && localPath
    ? ` && ! grep -qs '${words}' "$${target.client.hooks?.projectVariable}/${localPath}"`
    : "";
  return `if command -v keryx >/dev/null${unlessLocal}; then keryx ${words}; fi`;
}

function commandOf(work: Work, target: Hooks): string {
  if (target.scope === "shared") return sharedCommand(target);
  return `${work.host.self.map(shellQuote).join(" ")} ${wordsOf(target)}`;
}

/** One handler in the settings that calls this surface's hook. */
interface Call {
  event: string;
  group: number;
  index: number;
  command: string;
  /** False for one that a person wrote. */
  ours: boolean;
}

function callsIn(settings: Settings, work: Work, target: Hooks): Call[] {
  const events = settings.get(["hooks"]);
  const written = [sharedCommand(target), work.recordOf(target)?.command];
  return Object.entries(isObject(events) ? events : {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((entry, group) =>
      !isObject(entry) ? [] : listOf(entry.hooks).flatMap((handler, index) => {
        const command = isObject(handler) && handler.command;
        if (typeof command !== "string" || !command.includes(wordsOf(target))) return [];
        const ours = entry[SENTINEL_KEY] === sentinelOf(target) || written.includes(command);
        return [{ event, group, index, command, ours }];
      })
    )
  );
}

/** Last first, so that the positions of the others hold. A handler that a person added to keryx's group stays. */
function removeCalls(settings: Settings, calls: Call[]): void {
  for (const { event, group, index } of calls.toReversed()) {
    const keys = ["hooks", event, group];
    if (listOf(settings.get([...keys, "hooks"])).length === 1) settings.remove(keys);
    else {
      settings.remove([...keys, "hooks", index]);
      settings.remove([...keys, SENTINEL_KEY]);
    }
  }
}

export const hooks: Handler<HooksPlace> = {
  find(work, target) {
    const calls = callsIn(work.settings(target.path), work, target);
    const call = calls.find(({ ours }) => ours);
    // Where a person's own hooks did the job already, install added none.
    if (!call) return calls.length > 0 ? work.recordOf(target)?.scope : undefined;
    return call.command === sharedCommand(target) ? "shared" : "local";
  },

  apply(work, target, record) {
    const command = commandOf(work, target);
    const sentinel = sentinelOf(target);
    work.editSettings(target.path, (settings) => {
      const calls = callsIn(settings, work, target);
      const keeper = (event: string) =>
        calls.find((call) => call.event === event && !call.ours) ??
          calls.find((call) => call.event === event);
      for (const [event, { matcher, timeout }] of Object.entries(target.place.events)) {
        const call = keeper(event);
        if (call?.ours) settings.set(["hooks", event, call.group, "hooks", call.index, "command"], command);
        if (call) continue;
        const group = { matcher, hooks: [{ type: "command", command, timeout }], [SENTINEL_KEY]: sentinel };
        settings.append(["hooks", event], group);
      }
      removeCalls(settings, calls.filter((call) => call.ours && call !== keeper(call.event)));
      const listed = listOf(settings.get([SENTINEL_KEY])).includes(sentinel);
      if (target.place.listsSentinels && !listed) settings.append([SENTINEL_KEY], sentinel);
    });
    record.command = command;
  },

  remove(work, target) {
    work.editSettings(target.path, (settings) => {
      const at = listOf(settings.get([SENTINEL_KEY])).indexOf(sentinelOf(target));
      if (at >= 0) settings.remove([SENTINEL_KEY, at]);
      const calls = callsIn(settings, work, target);
      removeCalls(settings, calls.filter(({ ours }) => ours));
      if (calls.some(({ ours }) => !ours)) {
        work.notes.add(
          `${work.name(target.path)} still has a hook for \`${wordsOf(target)}\` that keryx did not write.`,
        );
      }
    });
  },
};
