// Downloads an archive from the hosts in the fetch step's grant.
import { causeMessage, CERTIFICATE_HINT, Refusal } from "../../refusal.ts";
import type { Env, Progress } from "../../store/host.ts";
import { formatBytes } from "../../text/limits.ts";
import { VERSION } from "../../version.ts";
import { MAX_SOURCE_BYTES, sourceTimeout, sourceTooLarge, timeLimits } from "./limits.ts";
import { downloadOrigins, hideCredentials, publicUrl } from "./source.ts";

const MAX_REDIRECTS = 5;

function unreachable(location: string, cause: string): Refusal {
  const hint = /certificate/i.test(cause)
    ? CERTIFICATE_HINT
    : "Check the address, the network and your access. For a private repository, name its git URL.";
  return new Refusal("source-unreachable", `Could not fetch ${location}: ${cause}`, hint);
}

/** The runtime sends a user and a password in the URL as a header. A redirect's URL has neither. */
async function follow(start: string, location: string, signal: AbortSignal): Promise<Response> {
  let url = new URL(start);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const headers = { "user-agent": `keryx/${VERSION}`, "accept-encoding": "identity" };
    const response = await fetch(url, { redirect: "manual", signal, headers });
    if (response.ok) return response;
    await response.body?.cancel();
    const next = response.status < 400 && response.headers.get("location");
    if (!next) throw unreachable(location, `the server answered ${response.status}`);
    url = new URL(next, url);
    if (!downloadOrigins(location).includes(url.origin)) {
      throw new Refusal(
        "source-redirected",
        `${location} redirects to ${publicUrl(url.href)}, which is outside the fetch's grant`,
        "If you trust that address, add it instead. Otherwise use the repository's git URL.",
      );
    }
  }
  throw unreachable(location, "too many redirects");
}

/** `url` is `location`, perhaps with a credential. */
export async function download(
  url: string,
  location: string,
  env: Env,
  progress?: Progress,
): Promise<Uint8Array[]> {
  const limits = timeLimits(env);
  const stop = new AbortController();
  const stopAfter = (seconds: number) =>
    setTimeout(() => stop.abort(sourceTimeout(location, seconds)), seconds * 1000);
  let timer = stopAfter(limits.answer);
  try {
    const { headers, body } = await follow(url, location, stop.signal);
    clearTimeout(timer);
    timer = stopAfter(limits.download);
    if (Number(headers.get("content-length")) > MAX_SOURCE_BYTES) throw sourceTooLarge(location);
    const chunks = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      if ((size += chunk.length) > MAX_SOURCE_BYTES) throw sourceTooLarge(location);
      progress?.(`Fetching ${location}: ${formatBytes(size)}`);
      chunks.push(chunk);
    }
    return chunks;
  } catch (error) {
    if (stop.signal.aborted) throw stop.signal.reason;
    if (error instanceof Refusal) throw error;
    const cause = causeMessage(error);
    throw unreachable(location, hideCredentials(cause.replace(/^.*? for url \(\S*\): /, "")));
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}
