// The programs that ask a server over HTTP: which of their uses only read, and how a refusal says so.
import { parseOptions } from "./options.ts";

const DATA = ["-d", "--data", "--data-raw", "--data-urlencode"];

function isSafeCurlOption([name, value]: [string, string]): boolean {
  if (name === "-o" || name === "--output") return value === "/dev/null";
  if (name === "-X" || name === "--request") return value === "GET";
  // A line break would start a second request.
  if (name === "-H" || name === "--header") return !/^@|\n/.test(value);
  // `name@file` reads a file too.
  if (name === "--data-urlencode") return !/^[^=]*@/.test(value);
  return !/^@|%output/.test(value);
}

/** Only GET and HEAD over HTTP, with nothing read from a file or written to one. */
export function curl(args: readonly string[]): boolean {
  const parsed = parseOptions(
    args,
    `-s -S -f -L -k -i -I -v -G -g -4 -6 --silent --show-error --fail --location --insecure --include --head
     --verbose --get --globoff --compressed`,
    `-H --header -m --max-time --connect-timeout -w --write-out -o --output -X --request ${DATA.join(" ")}`,
  );
  if (!parsed) return false;
  const has = (names: string[]) => parsed.options.some(([name]) => names.includes(name));
  return parsed.operands.every((url) => /^https?:\/\//.test(url)) && parsed.options.every(isSafeCurlOption) &&
    (has(["-G", "--get"]) || !has(DATA));
}

/** promtool and amtool replace any `@file` argument with the lines of that file. */
function subcommand(allowed: RegExp, switches: string, valued: string): (args: readonly string[]) => boolean {
  return (args) =>
    !args.some((arg) => /^(-\w+|--[^=]*=)?@/.test(arg)) &&
    allowed.test(parseOptions(args, switches, valued)?.operands.slice(0, 2).join("\0") ?? "");
}

export const promtool = subcommand(
  /^query\0(instant|range|series|labels)$/,
  "",
  "-o --format --time --start --end --step --match --header",
);

export const amtool = subcommand(
  /^alert\0query$/,
  "-a -s -i -u -v --active --silenced --inhibited --unprocessed --verbose --no-version-check",
  "--alertmanager.url -o --output -r --receiver --timeout --date.format",
);

export const ALLOWED_USES: ReadonlyMap<string, string> = new Map(Object.entries({
  curl:
    "curl for GET or HEAD of a quoted http(s) URL, with -s -S -f -L -k -i -I -H -m -w and -o /dev/null. " +
    "Send parameters with -G, as in curl -sG URL --data-urlencode 'query=up' -d step=60. No @file",
  promtool: "promtool query instant|range|series|labels URL …, with -o --time --start --end --step --match " +
    "--header. No @file",
  amtool: "amtool alert query [MATCHER…], with --alertmanager.url -o -r -a -s -i -u. No @file",
}));
