// The source of the clients' plugins. It is kept out of their tables, which every command loads.
import type { Surface } from "./client.ts";
import { renderOpenCodePlugin } from "./opencode/plugin.ts";

/** By client id. */
export const PLUGINS: Readonly<Record<string, (surface: Surface, command: readonly string[]) => string>> = {
  opencode: renderOpenCodePlugin,
};
