// A Slack incoming webhook that is stricter than the real one: it refuses what Slack would refuse, and also
// what Slack would turn into a mention, a link or a preview.
import { Buffer } from "node:buffer";
import http from "node:http";
import { until } from "./wait.js";
import { listenOnLoopback } from "./listen.js";

const LIMITS = { text: 4000, blocks: 50, header: 150, object: 3000, contextElements: 10 };
/** Not documented. Slack is reported to answer `msg_blocks_too_long` from about here. */
const ALL_BLOCKS = 13_000;
/** One message a second, with short bursts. */
const BURST = 3;

const LINK = /<(https?:[^\s<>|]+)\|([^<>]*)>/g;
const unescape = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
const textObjects = ({ blocks = [] }) => blocks.flatMap((block) => block.elements ?? block.text ?? []);

function* textFaults(text, max) {
  if (typeof text !== "string" || text.trim() === "") return yield "a text is empty";
  if (text.length > max) yield `a text has ${text.length} characters, over ${max}`;
  if (!text.isWellFormed()) yield "a character is cut in half";
  if (/[<>]|&(?!amp;|lt;|gt;)/.test(text)) yield `a control character is not escaped in ${text}`;
}

function* blockFaults(block) {
  if (!["header", "section", "context", "divider"].includes(block.type)) yield `unknown block ${block.type}`;
  if (block.type === "context" && !(block.elements?.length <= LIMITS.contextElements)) yield "bad context";
  if (block.type === "header" && block.text?.type !== "plain_text") yield "a header takes plain text";
  const objects = textObjects({ blocks: [block] });
  if (block.type !== "divider" && objects.length === 0) yield `the ${block.type} is empty`;
  for (const { type, text, verbatim } of objects) {
    const max = block.type === "header" ? LIMITS.header : LIMITS.object;
    if (type !== "plain_text" && !(type === "mrkdwn" && verbatim)) yield "Slack would parse names and URLs";
    yield* textFaults(type === "mrkdwn" ? text.replace(LINK, (link) => "x".repeat(link.length)) : text, max);
  }
}

/** What is wrong with a message. */
export function slackFaults(message) {
  const { text, blocks = [], mrkdwn, parse, link_names, unfurl_links, unfurl_media } = message;
  return [
    ...textFaults(text, LIMITS.text),
    ...blocks.flatMap((block) => [...blockFaults(block)]),
    blocks.length > LIMITS.blocks && "too many blocks",
    JSON.stringify(blocks).length > ALL_BLOCKS && "the blocks are too long",
    (mrkdwn !== false || parse !== "none" || link_names) && "Slack would parse the fallback text",
    /(?<![\p{L}\p{N}])@\w|:\/\/|www\./iu.test(text) && "the fallback text has a name or an address",
    (unfurl_links !== false || unfurl_media !== false) && "Slack would fetch previews",
  ].filter(Boolean);
}

/** A message as a person gets it: the `notification`, the text `shown` in the channel, and its `links`. */
export function readSlack(message) {
  const texts = textObjects(message).map(({ text }) => text);
  return {
    message,
    notification: unescape(message.text),
    shown: unescape(texts.join("\n").replace(LINK, "$2")),
    links: texts.flatMap((text) => [...text.matchAll(LINK)].map(([, url]) => unescape(url))),
  };
}

/**
 * `posted` has what reached the channel, and `refused` the rest with the reason. Push `{status, body, retryAfter?}`
 * on `answers` to script the next requests, or set `broken` to one for all of them.
 */
export async function mockSlack() {
  const path = `/services/T0MOCK/B0MOCK/${crypto.randomUUID()}`;
  const self = { posted: [], refused: [], answers: [], broken: undefined };
  let [tokens, last, closedUntil] = [BURST, 0, 0];

  function judge(request, body) {
    const now = performance.now();
    if (request.url !== path) return { status: 404, body: "no_service" };
    [tokens, last] = [Math.min(BURST, tokens + (now - last) / 1000) - 1, now];
    if (now < closedUntil) return { status: 429, body: "rate_limited", retryAfter: 1, why: "came too early" };
    if (tokens < 0) return { status: 429, body: "rate_limited", retryAfter: 1, why: "came too fast" };
    const scripted = self.answers.shift() ?? self.broken;
    if (scripted?.retryAfter) closedUntil = now + 1000 * scripted.retryAfter;
    if (scripted) return scripted;
    const isJson = request.method === "POST" && /^application\/json/.test(request.headers["content-type"]);
    if (!isJson || !body) return { status: 400, body: "invalid_payload" };
    if (!body.text) return { status: 400, body: "no_text" };
    const [why] = slackFaults(body);
    return why ? { status: 400, body: "invalid_blocks", why } : { status: 200, body: "ok" };
  }

  const server = http.createServer(async (request, response) => {
    const body = await Array.fromAsync(request).then((parts) => JSON.parse(Buffer.concat(parts)))
      .catch(() => undefined);
    const answer = judge(request, body);
    if (answer.status === 200) self.posted.push({ ...readSlack(body), headers: request.headers });
    else self.refused.push({ ...answer, message: body });
    response.writeHead(answer.status, answer.retryAfter ? { "Retry-After": answer.retryAfter } : {})
      .end(answer.body);
  });
  const port = await listenOnLoopback(server);
  /** Waits for a message in the channel. */
  const message = (test = () => true) =>
    until(() => self.posted.find(test), () => `${test} in Slack. Refused: ${JSON.stringify(self.refused)}`);
  return Object.assign(self, { url: `http://127.0.0.1:${port}${path}`, message });
}
