// The command lines of keryx's hooks. Clients run them in `sh`, but on Windows in PowerShell, which may be 5.1
// and lack `&&`. Each ends in `exit 0`, since some clients block the prompt or the call when a hook fails.
import type { Client, HooksPlace, InstallScope, Surface } from "./client.ts";

export interface Hook {
  client: Client;
  surface: Surface;
  place: HooksPlace;
}

/** The command lines of one handler, by their keys in it. */
export type HookCommands = { command: string } & Record<string, string>;

/** Tells a hook which others it gives way to. */
export const USER_FLAG = " --installed user";
const SHARED_FLAG = " --installed shared";

export function hookWords({ surface, place }: { surface: Surface; place: { dialect: string } }): string {
  return `learn ${surface === "lessons" ? "context" : surface} --hook ${place.dialect}`;
}

/**
 * Quotes a word alike for both shells. Only its special characters are quoted, since PowerShell takes a line that
 * starts with a quote for a string. To PowerShell, typographic quotes are quotes too.
 */
function quoteForBothShells(word: string): string {
  return word.replace(
    /(['‘’‚‛]+)|[^\p{L}\p{N}_./:'‘’‚‛-]+/gu,
    (run, apostrophes) => apostrophes ? `"${run}"` : `'${run}'`,
  );
}

/**
 * The client runs the hooks of both scopes. A doubled event is counted once, but lessons would be read twice,
 * and a second guard would take a stopped call for its repeat.
 */
function overridingFile({ client, surface, place }: Hook): string | undefined {
  return surface !== "observe" && place.localPath
    ? `${client.hooks?.projectVariable}/${place.localPath}`
    : undefined;
}

/** The shell's own test is for a teammate's keryx 1.0.0, which ignores the flag. */
function callIfOnPath(hook: Hook, quote: string, flag = SHARED_FLAG): string {
  const [words, file] = [hookWords(hook), overridingFile(hook)];
  const unlessLocal = file ? ` && ! grep -qs ${quote}${words}${quote} "$${file}"` : "";
  return `if command -v keryx >/dev/null${unlessLocal}; then keryx ${words}${file ? flag : ""}; fi`;
}

function callIfOnPathInPowerShell(hook: Hook): string {
  const [words, file] = [hookWords(hook), overridingFile(hook)];
  const isOnPath = "(Get-Command keryx -ErrorAction Ignore)";
  const isLocal = `((Get-Content -LiteralPath "$env:${file}" -ErrorAction Ignore) -match '${words}')`;
  return file
    ? `if (${isOnPath} -and -not ${isLocal}) { keryx ${words}${SHARED_FLAG} }`
    : `if ${isOnPath} { keryx ${words} }`;
}

/** They hold no path, work on every teammate's system, and are silent for one without keryx. */
function sharedCommands(hook: Hook): HookCommands {
  const posix = `${callIfOnPath(hook, '"')}; exit 0`;
  const powerShell = `${callIfOnPathInPowerShell(hook)}; exit 0`;
  const { windowsKey } = hook.place;
  if (windowsKey) return { command: posix, [windowsKey]: powerShell };
  // One line for both. To `sh` the first quote is escaped and `#` starts a comment; to PowerShell, the two
  // quotes enclose a string.
  return { command: `echo \\' >/dev/null; ${posix} #' >$null; ${powerShell}` };
}

/** Unless shared, they call keryx by its path. If that is gone, the shell says so and the client goes on. */
export function hookCommands(hook: Hook, scope: InstallScope, self: readonly string[]): HookCommands {
  if (scope === "shared") return sharedCommands(hook);
  const flag = scope === "user" ? USER_FLAG : "";
  return { command: `${self.map(quoteForBothShells).join(" ")} ${hookWords(hook)}${flag}; exit 0` };
}

/** Also true of the line that keryx 1.0.0 wrote. */
export function isSharedCommand(hook: Hook, command: string): boolean {
  return command === sharedCommands(hook).command || command === callIfOnPath(hook, "'", "");
}

const CALL_BY_PATH =
  /^(?:[^'";|&`$\n]|'[^']*'|"[^"`$]*")+ learn (?:observe|context|guard) --hook [\w-]+(?: --installed user)?; exit 0$/;

/** Whether the line does nothing but call one of keryx's hooks, by its path or in a client's shared form. */
export function isHookCommand(line: string, clients: readonly Client[]): boolean {
  if (CALL_BY_PATH.test(line)) return true;
  return clients.some((client) =>
    (["observe", "lessons", "guard"] as const).some((surface) => {
      const place = client.secondPlaces?.[surface] ?? client.places[surface];
      return place?.kind === "hooks" &&
        Object.values(sharedCommands({ client, surface, place })).includes(line);
    })
  );
}
