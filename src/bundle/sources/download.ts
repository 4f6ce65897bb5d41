// Downloads an archive from the hosts in the fetch step's grant.
import { causeMessage, CERTIFICATE_HINT, Refusal } from "../../refusal.ts";
import type { Env, Progress } from "../../store/host.ts";
import { withDeadline } from "../../store/timers.ts";
import { formatBytes } from "../../text/limits.ts";
import { joinBytes } from "../../text/strings.ts";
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

async function readBody(
  { headers, body }: Response,
  location: string,
  signal: AbortSignal,
  progress?: Progress,
): Promise<Uint8Array<ArrayBuffer>> {
  if (Number(headers.get("content-length")) > MAX_SOURCE_BYTES) {
    await body?.cancel();
    throw sourceTooLarge(location);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  const write = (chunk: Uint8Array) => {
    if ((size += chunk.length) > MAX_SOURCE_BYTES) throw sourceTooLarge(location);
    progress?.(`Fetching ${location}: ${formatBytes(size)}`);
    chunks.push(chunk);
  };
  await body?.pipeTo(new WritableStream({ write }), { signal });
  return joinBytes(chunks);
}

/** `url` is `location`, perhaps with a credential. */
export async function download(
  url: string,
  location: string,
  env: Env,
  progress?: Progress,
): Promise<Uint8Array<ArrayBuffer>> {
  const limits = timeLimits(env);
  const inTime = <T>(seconds: number, work: (signal: AbortSignal) => Promise<T>) =>
    withDeadline(seconds * 1000, sourceTimeout(location, seconds), work);
  try {
    const response = await inTime(limits.answer, (signal) => follow(url, location, signal));
    return await inTime(limits.download, (signal) => readBody(response, location, signal, progress));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw unreachable(location, hideCredentials(causeMessage(error).replace(/^.*? for url \(\S*\): /, "")));
  }
}
