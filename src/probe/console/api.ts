const TOKEN = "keryx-probe-token";

export const hasToken = () => localStorage.getItem(TOKEN) !== null;
export const refresh = () => dispatchEvent(new Event("refresh"));

export function setToken(token: string): void {
  if (token) localStorage.setItem(TOKEN, token);
  else localStorage.removeItem(TOKEN);
  location.reload();
}

class HttpError extends Error {
  constructor(message: string, readonly status: number) {
    super(message);
  }
}

export const isUnauthorized = (error: unknown) => error instanceof HttpError && error.status === 401;

async function request(method: string, path: string, body?: object): Promise<Response> {
  const headers: Record<string, string> = hasToken()
    ? { Authorization: `Bearer ${localStorage.getItem(TOKEN)}` }
    : {};
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
  if (response.ok) return response;
  const { detail = `HTTP ${response.status}`, hint = "" } = await response.json().catch(() => ({}));
  throw new HttpError(`${detail}. ${hint}`, response.status);
}

/** A tag that escapes each value in a path. Paths are relative, so the console works below a proxy's prefix. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]) =>
  String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export const send = async <T>(method: string, to: string, body?: object): Promise<T> =>
  (await request(method, to, body)).json();
export const get = <T>(from: string) => send<T>("GET", from);

/** Calls back on every change in the service, and with false when the connection is lost. */
export async function watch(onChange: (connected: boolean) => void): Promise<void> {
  while (true) {
    try {
      const reader = (await request("GET", "v1/live")).body!.getReader();
      while (!(await reader.read()).done) onChange(true);
    } catch (error) {
      if (isUnauthorized(error)) return;
    }
    onChange(false);
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}
