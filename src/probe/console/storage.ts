// The browser's local storage. Where that is full or switched off, values last as long as the page.
export const memoryOnly = new Map<string, string | undefined>();

export function readStored(key: string): string | undefined {
  try {
    return memoryOnly.has(key) ? memoryOnly.get(key) : localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeStored(key: string, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    memoryOnly.delete(key);
  } catch {
    memoryOnly.set(key, value);
  }
}
