import { fetchSource } from "../../../src/bundle/sources/fetch.ts";
import { readFetched } from "../../../src/bundle/sources/fetched.ts";
import { parseSource } from "../../../src/bundle/sources/parse.ts";
import { findProgram } from "../../../src/sandbox/resolve.ts";
import { System } from "../../../src/store/system.ts";
import { hostOf } from "../../support/host.js";

export function fetchHost(s, overrides) {
  const system = new System([{ path: s.dir, real: s.dir, access: "write" }]);
  return hostOf(s, { system, env: s.env, programs: { git: findProgram("git", s.env, "/") }, ...overrides });
}

/** Fetches what a person would type, and reads it back from the cache. `texts` holds the files by path. */
export async function fetchText(s, text, request = {}, host = fetchHost(s)) {
  const result = await fetchSource(host, { name: "", ...parseSource(text, host.roots), ...request });
  const fetched = await readFetched({ ...host, fetched: new Map([["", result]]) }, "");
  const texts = fetched.files.map(({ path, bytes }) => [path, new TextDecoder().decode(bytes)]);
  return { ...result, ...fetched, texts: Object.fromEntries(texts) };
}
