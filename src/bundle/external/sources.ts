import { isAbsolute } from "pathe";
import { peekText } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { externalRegistryPath } from "../../store/layout.ts";

/** The folders that the registry names, for a read grant. The command checks the registry before it reads one. */
export function recordedSources(roots: Roots): string[] {
  try {
    const { imports } = JSON.parse(peekText(externalRegistryPath(roots)) ?? "");
    return Object.values<{ sourceRef: string }>(imports).map(({ sourceRef }) => sourceRef).filter(isAbsolute);
  } catch {
    return [];
  }
}
