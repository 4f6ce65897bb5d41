import { sameSecret } from "../../store/digest.ts";
import { Refusal } from "../../refusal.ts";
import { encode } from "../../text/strings.ts";
import { isSigned } from "../delivery/signature.ts";
import { isLoopback } from "../settings.ts";
import type { ProbeContext } from "../context.ts";
import type { Access } from "./route.ts";

/** A header arrives as one character a byte, so a token with other letters than ASCII is also tried as UTF-8. */
function hasBearerToken(headers: Headers, token: string): boolean {
  const given = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (token === "" || given === undefined) return false;
  return sameSecret(given, token) || sameSecret(given, String.fromCharCode(...encode(token)));
}

/** Browsers say where a request comes from. Other senders name no origin, and are not cross-site. */
function isCrossSite(headers: Headers): boolean {
  const site = headers.get("sec-fetch-site");
  const origin = headers.get("origin");
  if (site) return site !== "same-origin" && site !== "none";
  return origin !== null && origin.replace(/^https?:\/\//, "") !== headers.get("host");
}

/**
 * With no secret to ask for, being on this machine is the credential. A page on another site has it too,
 * and so has one whose name was pointed at 127.0.0.1, which only its Host header gives away.
 */
function requireLocal(headers: Headers): void {
  const host = (headers.get("host") ?? "localhost").replace(/:\d+$/, "").toLowerCase();
  if (isLoopback(host) && !isCrossSite(headers)) return;
  throw new Refusal(
    "cross-site",
    "Without a token and a secret, only requests from this machine to a loopback name are served",
    "Set HOOKPROBE_TOKEN and HOOKPROBE_EVENT_SECRET.",
  );
}

/** No cookie is ever used, so a page on another site has no credential to ride on. */
export function requireAccess(
  { settings, now }: ProbeContext,
  access: Access,
  headers: Headers,
  body: Uint8Array,
): void {
  if (access === "open") return;
  const { token, eventSecret, alertmanagerToken } = settings;
  const tokens = access === "signed" ? [] : access === "operator" ? [token] : [alertmanagerToken, token];
  const secret = access === "operator" ? "" : eventSecret;
  if (!secret && !tokens.some(Boolean)) return requireLocal(headers);
  if (tokens.some((known) => hasBearerToken(headers, known))) return;
  if (secret && isSigned(secret, headers, body, now())) return;
  throw access === "signed"
    ? new Refusal("unauthorized", "The signature is missing, wrong or over 300 s old", "Sign the request.")
    : new Refusal(
      "unauthorized",
      "The bearer token is missing or wrong",
      "Send `Authorization: Bearer <token>`.",
    );
}
