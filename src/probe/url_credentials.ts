import { decode } from "../text/strings.ts";

export const SECRET_NAME = /(auth(orization)?|token|secret|pass(word|wd)?|credentials?|key|cookie)$/i;

/** Whether a value could be a key, whatever its name: one long word that is no path or address. */
export const mayBeKey = (value: string) => /^(?!\/|\w+:\/\/)\S{20,}$/.test(value);

/** Moves a URL's user and password to a header, so that no error can repeat them. */
export function splitCredentials(address: string): { url: URL; authorization?: string; secrets: string[] } {
  const url = new URL(address);
  const { username, password } = url;
  const keys = [...url.searchParams.values(), ...url.search.split(/[&=]/)].filter(mayBeKey);
  for (const [name, value] of url.searchParams) if (SECRET_NAME.test(name)) keys.push(value);
  if (!username && !password) return { url, secrets: keys };
  url.username = url.password = "";
  // Byte by byte, since a password may hold a `%` that escapes nothing.
  const basic = btoa(unescape(`${username}:${password}`));
  const secret = password || username;
  const plain = decode(Uint8Array.from(unescape(secret), (char) => char.charCodeAt(0)));
  return {
    url,
    authorization: `Basic ${basic}`,
    secrets: [basic, `${username}:${password}@`, secret, plain, ...keys],
  };
}
