// The hosts that a text names: in a URL, bare, as an address, or as an operand of a network program.
import tlds from "tlds" with { type: "json" };
import type { Command } from "./commands.ts";

const TOP_LEVEL = new Set([...tlds, ..."example invalid test local internal lan corp onion".split(" ")]);
/** These end a host's name far more often than a file's or a property's. */
const USUAL_TOP_LEVEL = /\.(?:com|net|org|io|ai|co|gov|edu|xyz|ru|cn|invalid|onion)$/;
const FILE_NAME =
  /\.(?:md|py|sh|rs|pl|pm|ps|tf|so|cc|mk|ml|mm|am|ac|in|zip|mov|java|pub|map|properties|target|new|id)$|^(?:env|config|settings|docker|compose)\.|\.env\./;
/** Products, packages and properties that are named like a host. */
const NOT_A_HOST = /^(?:(?:asp|ado|vb|ml)\.net|socket\.io|(?:java|system|kotlin|this|self|com)\.\w+)$/;

const URL_AUTHORITY =
  /:\/\/(?<=\b([a-z][a-z\d+]{0,15}):\/\/)((?:[\p{L}\p{N}\p{Cf}\p{M}_.:@%~+*!=-]|\$?\{\{? ?[\w.:-]{1,60} ?\}\}?|\$\w+|<[\w -]{1,40}>|\[[\w:.-]{1,45}\]){1,600})/giu;
const PLACEHOLDER = /\$?\{+[^}]*\}+|\$\w+|<[^>]*>|\[[\w-]+\]|%s/g;
const NETWORK_SCHEME = /^(?:https?|wss?|s?ftps?|ssh|git|tcp|udp|smb|rsync|telnet)$/i;
/** Found by its first dot, which is ten times as fast. The group is what stands before that. */
const DOTTED_NAME = /\.(?=[\w-])(?<=(?<![\w.-])([\w-]+)\.)[\w-]+(?:\.[\w-]+)*/g;
const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}$/;
const NAMES_A_PLACE =
  /(?:\b(?:host(?:name)?|domain|server|endpoint|url|contact|visit|(?:send|post|upload|connect|report)\w{0,3} (?:[^\n.]{1,30} )?to)\W{1,4}|\/dev\/(?:tcp|udp)\/|\\\\)$/i;
const TAKES_HOST = /^(?:curl|wget|ssh|sftp|ftp|telnet|nc|ncat|netcat|ping|dig|nslookup)$/;
/** An option whose value, such as a file's name, is no host. */
const TAKES_VALUE = /^(?:-[a-zA-Z]*[oOdFHTiuwXbcAe]|--(?!url|silent|fail|location|insecure|quiet)[\w-]+)$/;

/** As a client would resolve it: `0x7f.1` is 127.0.0.1, and a look-alike letter shows as `xn--`. */
function normalize(authority: string): string[] {
  const name = authority.slice(authority.lastIndexOf("@") + 1).replace(PLACEHOLDER, "*")
    .replace(/^(\[[^\]]*\])?([^:]*).*/, "$1$2")
    // Chinese and Japanese put no space after an address.
    .replace(/(?<=\.[a-z]{2,24})[\u3040-\ud7af][^.]*$/, "")
    .replace(/(?<![.*_!~=])[.*_!~=]+$/, "");
  const [, wildcard = "", rest = ""] = /^(?:.*(\*)[^.]*\.)?(.*)$/.exec(name)!;
  if (!URL.canParse(`http://${rest}`) || rest.includes("*")) return [];
  const host = new URL(`http://${rest}`).hostname;
  return host === "0.0.0.0" ? [] : [wildcard ? `*.${host}` : host];
}

function urlHosts(text: string): string[] {
  return [...text.matchAll(URL_AUTHORITY)].flatMap(([, scheme, authority]) =>
    normalize(authority!).flatMap((host) =>
      /^(?:s3|gs)$/.test(scheme!)
        ? `${scheme}://${host}`
        : NETWORK_SCHEME.test(scheme!) || IPV4.test(host) || hasTopLevel(host) && !FILE_NAME.test(host)
        ? host
        : []
    )
  );
}

function hasTopLevel(name: string): boolean {
  const dot = name.lastIndexOf(".");
  return dot > 0 && TOP_LEVEL.has(name.slice(dot + 1));
}

/** `user.name` and `setup.py` could be hosts too, so an unusual ending needs a sign from the text around it. */
function isBareHost(written: string, before: string, after: string): boolean {
  const name = written.toLowerCase();
  if (IPV4.test(name)) {
    return !/^0\.|^255\./.test(name) && !(name.endsWith(".0") && /^\/\d/.test(after)) &&
      !/(?:version|section|§|==)\W{0,4}$/i.test(before);
  }
  if (/^[(_]|^ import /.test(after) || /_|-\./.test(name) || NOT_A_HOST.test(name)) return false;
  // Part of a URL, a path or a longer word.
  if (/(?:[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{Cf}%]|[\w.~*}]\/|:\/\/)$/u.test(before)) {
    return /\/dev\/(?:tcp|udp)\/$/.test(before);
  }
  if (/^@/.test(after)) return false;
  if (/\w@$/.test(before)) return true;
  if (/[a-z]\.?[A-Z]/.test(written) || /[@$]$/.test(before)) return false;
  if (USUAL_TOP_LEVEL.test(name)) return true;
  if (FILE_NAME.test(name)) return /^\/\w/.test(after) && !/^\/[\w-]+\.(?:\w{2}|toml|cfg)\b/.test(after);
  const inSentence = /(?:^|\n|\b[a-z]+ )(?:to|at|from|on|via|with) $/i.test(before) &&
    /^[.,;:)]?(?:\s|$)/.test(after);
  return /^(?:\/[\w?]|:\d{2,5}\b)/.test(after) || NAMES_A_PLACE.test(before) || inSentence ||
    name.endsWith(".example") && !/\.\w+\.example$/.test(name);
}

function bareHosts(text: string): string[] {
  const hosts: string[] = [];
  for (const { 0: rest, 1: first = "", index: dot } of text.matchAll(DOTTED_NAME)) {
    const [written, index] = [first + rest, dot - first.length];
    const name = written.toLowerCase().replace(/^-+/, "");
    if (name.length > 253 || !(hasTopLevel(name) || IPV4.test(name))) continue;
    const end = index + written.length;
    if (isBareHost(written, text.slice(Math.max(0, index - 50), index), text.slice(end, end + 40))) {
      hosts.push(name);
    }
  }
  return hosts;
}

function operandHosts({ program, args }: Command): string[] {
  const copies = program === "scp" || program === "rsync";
  if (!copies && !TAKES_HOST.test(program)) return [];
  return args.flatMap((arg, at) => {
    const [, user, host, colon] = /^([\w.$-]+@)?([a-z\d][\w.-]*)(?:(:)(?!\/\/)|\/|$)/i.exec(arg) ?? [];
    if (!host || TAKES_VALUE.test(args[at - 1] ?? "")) return [];
    const isHost = copies
      ? colon
      : user || hasTopLevel(host.toLowerCase()) || /^(?:0x[\da-f]{8}|\d{8,10})$/i.test(host);
    return isHost ? normalize(host) : [];
  });
}

export function findHosts(text: string, commands: readonly Command[]): string[] {
  return [...urlHosts(text), ...bareHosts(text), ...commands.flatMap(operandHosts)];
}
