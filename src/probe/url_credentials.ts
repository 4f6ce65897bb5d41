import { decode } from "../text/strings.ts";

/** Moves a URL's user and password to a header, so that no error can repeat them. */
export function splitCredentials(address: string): { url: URL; authorization?: string; secrets: string[] } {
  const url = new URL(address);
  const { username, password } = url;
  if (!username && !password) return { url, secrets: [] };
  url.username = url.password = "";
  // Byte by byte, since a password may hold a `%` that escapes nothing.
  const basic = btoa(unescape(`${username}:${password}`));
  const secret = password || username;
  const plain = decode(Uint8Array.from(unescape(secret), (char) => char.charCodeAt(0)));
  return {
    url,
    authorization: `Basic ${basic}`,
    secrets: [basic, `${username}:${password}@`, secret, plain],
  };
}
