// Who signed a bundle, and whether that is someone whom the importing side allows.
import { join } from "pathe";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { type Scope, scopeRoot } from "../../store/roots.ts";
import { withLf } from "../../text/line_ends.ts";
import type { Bundle } from "../open.ts";
import { MANIFEST, SIGNATURE } from "../places.ts";
import { LINE_ENDS_HINT } from "../verify.ts";
import { findRestriction, parseAllowedSigners } from "./allowed_signers.ts";
import { splitSignatures, verifySignature } from "./sshsig.ts";
import { type Bytes, fromBase64, keyFingerprint, toBase64 } from "./wire.ts";

const MAX_SIGNERS_BYTES = 16 << 20;

export interface SignatureReport {
  /** `unchecked`: the signature holds, but no list of signers says whose key it is. */
  status: "absent" | "invalid" | "unchecked" | "not-allowed" | "trusted";
  fingerprint?: string;
  principal?: string;
  /** Each of several signatures. The fields above are then those of the best one. */
  all?: SignatureReport[];
}

export function listSignatures(report: SignatureReport): SignatureReport[] {
  return report.all ?? [report];
}

export interface Trust {
  signature: SignatureReport;
  /** The fingerprints of the keys whose signatures hold, allowed or not. */
  signers: string[];
  /** Why the lists are not satisfied. Never set where there is no list. */
  refusal?: Refusal;
}

/**
 * The lists that an import must satisfy. A project's holds for the user scope too, since its agents read
 * that as well and a bundle chooses its own label.
 */
export function requiredSigners({ system, roots }: Host, target: Scope): string[] {
  const scopes: Scope[] = target === "user" ? ["project", "user"] : ["project"];
  return scopes.map((scope) => join(scopeRoot(roots, scope), "allowed_signers")).filter((path) =>
    system.kind(path)
  );
}

function readList({ system }: Host, path: string): { path: string; text: string } {
  const text = system.readText(path, MAX_SIGNERS_BYTES);
  if (text !== undefined) return { path, text };
  throw new Refusal("signers-not-found", `${path} does not exist`, "Name an allowed_signers file.", path);
}

/** The principals under which a list allows the key. */
function principalIn(
  { path, text }: { path: string; text: string },
  key: Bytes,
  fingerprint: string,
  now: Date,
): string | Refusal {
  const { signers, unreadable } = parseAllowedSigners(text);
  const lines = signers.filter((signer) => signer.key === toBase64(key));
  const allowing = lines.find((signer) => !findRestriction(signer, now));
  if (allowing) return allowing.principals;
  const why = lines[0]
    ? `line ${lines[0].line} of ${path} ${findRestriction(lines[0], now)}`
    : `${path} does not list it`;
  const hint = unreadable.length > 0
    ? `Line ${unreadable[0]} of that file was not understood. Write it as: <name> ssh-ed25519 <key>`
    : "If you trust that key, ask its owner for the public key and list it there.";
  return new Refusal(
    "signer-not-allowed",
    `The bundle was signed with ${fingerprint}, but ${why}`,
    hint,
    SIGNATURE,
  );
}

async function signingKey(manifestBytes: Uint8Array, signature: Uint8Array): Promise<Bytes | Refusal> {
  const key = await verifySignature(manifestBytes, signature);
  if (!(key instanceof Refusal)) return key;
  if (await verifySignature(withLf(manifestBytes), signature) instanceof Refusal) return key;
  const message = `${MANIFEST} is not what was signed: only line ends differ`;
  return new Refusal(key.reason, message, LINE_ENDS_HINT, MANIFEST);
}

/** Each of the `allowed_signers` files must allow at least one of the signers. */
export async function checkTrust(host: Host, bundle: Bundle, signerFiles: readonly string[]): Promise<Trust> {
  const lists = signerFiles.map((path) => readList(host, path));
  if (!bundle.signature) {
    const message = `The bundle is not signed, and ${signerFiles[0]} requires a signature`;
    const hint = "Ask its author to run `keryx bundle sign`.";
    return {
      signature: { status: "absent" },
      signers: [],
      refusal: lists.length > 0 ? new Refusal("signature-missing", message, hint) : undefined,
    };
  }
  const keys = await Promise.all(
    splitSignatures(bundle.signature).map((it) => signingKey(bundle.manifestBytes, it)),
  );
  const valid = await Promise.all(
    keys.flatMap((key) => key instanceof Refusal ? [] : [key]).map(async (key) => {
      const fingerprint = await keyFingerprint(key);
      return { fingerprint, verdicts: lists.map((list) => principalIn(list, key, fingerprint, host.now())) };
    }),
  );
  const invalid = keys.filter((key) => key instanceof Refusal);
  const unmet = lists.findIndex((_, at) => valid.every(({ verdicts }) => verdicts[at] instanceof Refusal));
  const refusal = unmet < 0 ? undefined : valid[0]?.verdicts[unmet] as Refusal | undefined ?? invalid[0];
  const all: SignatureReport[] = [
    ...valid.map(({ fingerprint, verdicts }): SignatureReport => {
      const principal = refusal ? undefined : verdicts.find((verdict) => typeof verdict === "string");
      if (principal !== undefined) return { status: "trusted", fingerprint, principal };
      return { status: lists.length > 0 ? "not-allowed" : "unchecked", fingerprint };
    }),
    ...invalid.map(() => ({ status: "invalid" as const })),
  ];
  const best = all.find(({ status }) => status === "trusted") ?? all[0]!;
  return {
    signature: all.length > 1 ? { ...best, all } : best,
    signers: valid.map(({ fingerprint }) => fingerprint),
    refusal,
  };
}

/** The keys that a list lets sign a bundle now. */
export async function findAllowedFingerprints(host: Host, path: string): Promise<Set<string>> {
  const { signers } = parseAllowedSigners(readList(host, path).text);
  const keys = signers.filter((signer) => !findRestriction(signer, host.now())).flatMap(({ key }) =>
    fromBase64(key) ?? []
  );
  return new Set(await Promise.all(keys.map(keyFingerprint)));
}
