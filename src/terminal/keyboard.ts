// The shell's keys. It reads all the time, so that it can tell what was typed ahead from an answer.
import { CLOSED, readKeys } from "./input.ts";
import type { Key } from "./keys.ts";

/** A letter this soon after the last belongs to a sentence, not to a question that has just appeared. */
const TYPING_MS = 800;

export class Keyboard {
  /** While it is set, Ctrl-C and Escape call it and are not keys. */
  onInterrupt?: () => void;
  /** Typed ahead. Only the line editor ever takes these. */
  private queue: Key[] = [];
  private lastTyped = -Infinity;
  private closed = false;
  private wake?: () => void;
  /** Takes the keys of one read, if they answer the question that is on the screen. */
  private chooser?: (keys: readonly Key[]) => boolean;

  constructor() {
    this.listen().catch(() => {}).finally(() => this.close());
  }

  get pending(): boolean {
    return this.queue.length > 0;
  }

  /** From now on every key is `closed`. */
  close(): void {
    this.closed = true;
    this.queue = [];
    this.onInterrupt?.();
    this.wake?.();
  }

  /** Sends a key that does nothing, so that the line editor draws itself again. */
  nudge(): void {
    if (!this.closed) this.queue.push({ name: "nothing", text: "" });
    this.wake?.();
  }

  /** Sets aside what was typed ahead, which is meant for the prompt, while `read` takes its own keys. */
  async fresh<T>(read: () => Promise<T>): Promise<T> {
    const ahead = this.queue.splice(0);
    try {
      return await read();
    } finally {
      this.queue = this.closed ? [] : ahead;
    }
  }

  async next(signal?: AbortSignal): Promise<Key> {
    await this.until(() => this.pending, signal);
    return this.queue.shift() ?? CLOSED;
  }

  /**
   * Waits for one of `names` (a key's name or its letter), pressed by itself after this call. A paste or
   * anything typed earlier never counts. With `keep`, other keys stay for the prompt.
   */
  async choose<K extends string>(
    names: readonly K[],
    { signal, keep = false }: { signal?: AbortSignal; keep?: boolean } = {},
  ): Promise<K | undefined> {
    let chosen: K | undefined;
    this.chooser = ([key, ...others]) => {
      const alone = others.length === 0 || (others.length === 1 && others[0]!.name === "enter");
      const typing = keep && performance.now() - this.lastTyped < TYPING_MS;
      const pressed = key?.name === "text" ? key.text.toLowerCase() : key?.name;
      if (alone && !typing) chosen ??= names.find((name) => name === pressed);
      // Backing out is always safe, so Ctrl-C counts among other keys too.
      if (others.some(({ name }) => name === "ctrl-c")) chosen ??= names.find((name) => name === "ctrl-c");
      return chosen !== undefined || !keep;
    };
    try {
      await this.until(() => chosen !== undefined, signal);
      return chosen;
    } finally {
      this.chooser = undefined;
    }
  }

  private async until(ready: () => boolean, signal?: AbortSignal): Promise<void> {
    // An interrupt comes from a key or from `close`, and both wake this.
    while (!ready() && !this.closed && !signal?.aborted) {
      await new Promise<void>((resolve) => this.wake = resolve);
    }
    signal?.throwIfAborted();
  }

  private take(keys: readonly Key[]): void {
    if (this.closed) return;
    if (this.onInterrupt && keys.some(({ name }) => name === "ctrl-c" || name === "escape")) {
      this.queue = [];
      this.onInterrupt();
    } else if (!this.chooser?.(keys)) {
      for (const key of keys) this.queue.push(key);
      this.lastTyped = keys.at(-1)!.name === "enter" ? -Infinity : performance.now();
    }
    this.wake?.();
  }

  private async listen(): Promise<void> {
    for (let keys; (keys = await readKeys()).length > 0;) this.take(keys);
  }
}
