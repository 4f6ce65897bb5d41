// A reference is `./` and a path below the project's root.
import { relative } from "pathe";
import { Refusal } from "../refusal.ts";
import { isWithin } from "../store/paths.ts";
import { META, type Roots } from "../store/roots.ts";
import { oneLine } from "../text/strings.ts";

const MAX_REFERENCE = 1024;

/** Git's own files, and what keryx holds that no person has reviewed. */
const PRIVATE_PLACES = /\/\.(git|keryx)(\/|$)|^\.\/\.metaproject\/(data|workspaces\/[^/]+\/proposals)(\/|$)/i;

export function invalidReference(uri: string, cause: string, hint: string): Refusal {
  return new Refusal("invalid_reference", `${oneLine(uri, 200)} ${cause}`, hint);
}

function findReferenceProblem(uri: string): string | undefined {
  if (/^([a-z][a-z0-9+.-]+:|\/\/|\\\\)/i.test(uri)) return "is a network address or URL";
  if (/^([/\\~]|[a-z]:)/i.test(uri)) return "is an absolute path";
  if (uri.split(/[/\\]/).includes("..")) return "has a `..` step, which could leave the project";
  if (uri !== "." && !uri.startsWith("./")) return "does not start with ./";
  if (/\\|[^ -~\xa0-\uffff]/.test(uri)) return "holds a backslash or a control character";
  if (uri.length > MAX_REFERENCE) return `is longer than ${MAX_REFERENCE} characters`;
}

/** The one spelling of a reference. Checks only the text. */
export function normalReference(uri: string): string {
  const fault = findReferenceProblem(uri);
  if (fault) throw invalidReference(uri, fault, "Name it from the project's root, such as ./src/payments.");
  const normal = `./${uri.split("/").filter((step) => step !== "" && step !== ".").join("/")}`;
  if (!PRIVATE_PLACES.test(normal)) return normal;
  throw invalidReference(uri, "is private state of git or keryx", "Register a file of the project.");
}

/** A reference as a trusted root and the steps below it. A worktree may use the main checkout's knowledge. */
export function splitReference(roots: Roots, uri: string): { root: string; steps: string[] } {
  const steps = normalReference(uri).split("/").slice(1).filter(Boolean);
  return steps[0] === META ? { root: roots.meta, steps: steps.slice(1) } : { root: roots.project, steps };
}

/** The reference to a file in `.metaproject/` or elsewhere in the project. */
export function referenceTo(roots: Roots, path: string): string {
  return isWithin(roots.meta, path)
    ? `./${META}/${relative(roots.meta, path)}`
    : `./${relative(roots.project, path)}`;
}

export function isInMemory(uri: string): boolean {
  return /^\.\/+(\.\/+)*\.metaproject\/+(\.\/+)*memory\/.*\.md$/i.test(uri);
}

/** A reference, path or glob as plain steps: `./src/pay/**` is `src/pay`, and the project's root is empty. */
export function scopePath(scope: string): string {
  const steps = scope.replace(/[`"']/g, "").trim().split(/[/\\]/).filter((step) =>
    step !== "" && step !== "."
  );
  const wild = steps.findIndex((step) => /[*?{]/.test(step));
  return steps.slice(0, wild < 0 ? undefined : wild).join("/");
}

/** Whether `inner` is `outer` or lies below it. Both as `scopePath` gives them. */
export function liesIn(outer: string, inner: string): boolean {
  return outer === "" || `${inner}/`.startsWith(`${outer}/`);
}
