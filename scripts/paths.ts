import { dirname, join } from "node:path";

export const ROOT = dirname(import.meta.dirname!);
export const DIST = join(ROOT, "dist");
/** Downloaded tools. Ignored by git, and safe to delete. */
export const CACHE = Deno.env.get("KERYX_BUILD_CACHE") ?? join(ROOT, ".cache");

/** In CI nothing is skipped for want of a program. */
export const IN_CI = !["", "0", "false"].includes(Deno.env.get("CI") ?? "");
