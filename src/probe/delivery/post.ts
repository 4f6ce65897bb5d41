// One POST. The address may be a secret, so no error repeats it.
import { causeMessage } from "../../refusal.ts";
import { withDeadline } from "../../store/timers.ts";
import { oneLine } from "../../text/strings.ts";

const TIMEOUT_SECONDS = 15;
const ADDRESS = /( for( url)?)? \(?https?:\/\/\S*[^\s:]/gi;

/** `fetch`, or what the demo puts in its place. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** The receiver answered, and did not take it. */
export class NotTaken extends Error {
  readonly status: number;
  readonly retryAfter: string | null;

  /** `code` is the body, if that is one word such as Slack's `no_service`. */
  constructor({ status, headers }: Response, readonly code: string) {
    super(`HTTP ${status} ${code}`.trim());
    this.status = status;
    this.retryAfter = headers.get("retry-after");
  }
}

async function readStart({ body }: Response): Promise<string> {
  for await (const chunk of body ?? []) return new TextDecoder().decode(chunk).trim();
  return "";
}

/** With `refusesPages`, a web page is no receipt, whatever its status. */
export async function postJson(
  post: Fetch,
  url: string,
  body: string,
  { headers = {}, refusesPages = false }: { headers?: Record<string, string>; refusesPages?: boolean },
): Promise<void> {
  async function send(signal: AbortSignal): Promise<void> {
    const response = await post(url, {
      method: "POST",
      body,
      headers: { "Content-Type": "application/json", ...headers },
      redirect: "manual",
      signal,
    });
    if (response.ok && !refusesPages) return await response.body?.cancel();
    const answer = await readStart(response).catch(() => "");
    if (!response.ok) throw new NotTaken(response, /^[a-z]+(_[a-z]+){1,7}$/.test(answer) ? answer : "");
    if (answer.startsWith("<")) throw new NotTaken(response, "with a web page, so this is no webhook");
  }
  try {
    await withDeadline(1000 * TIMEOUT_SECONDS, new Error(`no answer in ${TIMEOUT_SECONDS} s`), send);
  } catch (error) {
    if (error instanceof NotTaken) throw error;
    throw new Error(oneLine(causeMessage(error).replace(ADDRESS, ""), 200));
  }
}
