// The `allowed_signers` format of ssh-keygen(1): principals, options, key type, key.
import { splitLines } from "../../text/strings.ts";
import { NAMESPACE } from "./sshsig.ts";

export interface Signer {
  line: number;
  principals: string;
  /** In base64, as written. */
  key: string;
  /** By lower-case name. A flag has the empty value. */
  options: Map<string, string>;
}

const KEY_TYPE = /^(ssh|ecdsa|sk)-[\w.@-]+$/;
const OPTIONS = new Set(["cert-authority", "namespaces", "valid-after", "valid-before"]);

/** Splits at a separator, but not inside double quotes. */
function split(text: string, separator: string): string[] {
  return text.match(new RegExp(`(?:"[^"]*"|[^${separator}])+`, "g")) ?? [];
}

const unquote = (text: string) => text.replace(/^"(.*)"$/s, "$1");

/** YYYYMMDD[HHMM[SS]], in local time unless it ends in Z. NaN for anything else. */
function parseTime(text: string): number {
  const parts = /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z|UTC)?$/i.exec(text);
  if (!parts) return NaN;
  const [, year, month, day, hour = "00", minute = "00", second = "00", utc] = parts;
  return Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${utc ? "Z" : ""}`);
}

function parseLine(text: string, line: number): Signer | undefined {
  const [principals = "", ...words] = split(text, "\\s");
  const given = KEY_TYPE.test(words[0] ?? "") ? [] : split(words.shift() ?? "", ",");
  const [type = "", key = ""] = words;
  const options = new Map(given.map((option) => {
    const [name = "", ...value] = option.split("=");
    return [name.toLowerCase(), unquote(value.join("="))];
  }));
  // A restriction that cannot be read must not turn into no restriction.
  const isUnderstood = options.size === given.length &&
    [...options].every(([name, value]) =>
      OPTIONS.has(name) && !(name.startsWith("valid-") && isNaN(parseTime(value)))
    );
  if (!isUnderstood || !KEY_TYPE.test(type) || !/^[A-Za-z0-9+/]+=*$/.test(key)) return undefined;
  return { line, principals: unquote(principals), key, options };
}

/** Lines that cannot be read allow nobody, and are counted so that a refusal can name them. */
export function parseAllowedSigners(text: string): { signers: Signer[]; unreadable: number[] } {
  const lines = splitLines(text).map((text, at) => ({ text: text.trim(), line: at + 1 }))
    .filter(({ text }) => text !== "" && !text.startsWith("#"))
    .map(({ text, line }) => ({ line, signer: parseLine(text, line) }));
  return {
    signers: lines.flatMap(({ signer }) => signer ?? []),
    unreadable: lines.flatMap(({ line, signer }) => signer ? [] : line),
  };
}

/** OpenSSH's pattern lists: `*`, `?`, and `!` to exclude. */
function coversNamespace(list: string): boolean {
  const matching = list.split(",").filter((pattern) => {
    const escaped = pattern.replace(/^!/, "").replace(/[^\w*?]/g, "\\$&");
    const source = escaped.replace(/\*+/g, ".*").replaceAll("?", ".");
    return new RegExp(`^${source}$`).test(NAMESPACE);
  });
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith("!"));
}

/** Why a line does not let its key sign a bundle now. */
export function findRestriction({ options }: Signer, now: Date): string | undefined {
  const [namespaces, after, before] = ["namespaces", "valid-after", "valid-before"].map((name) =>
    options.get(name)
  );
  if (options.has("cert-authority")) return "lists it only as a certificate authority";
  if (namespaces !== undefined && !coversNamespace(namespaces)) {
    return `does not allow it the namespace ${NAMESPACE}`;
  }
  if (after && now.getTime() < parseTime(after)) return `allows it only from ${after}`;
  if (before && now.getTime() > parseTime(before)) return `allowed it only until ${before}`;
}
