import fs from "node:fs";
import { dirname, join } from "node:path";

/** Every `[file, imported file]` pair below a folder, with type-only and dynamic imports. */
export function readImports(root) {
  return fs.readdirSync(root, { recursive: true }).filter((file) => /\.[jt]s$/.test(file)).flatMap((file) =>
    [...fs.readFileSync(join(root, file), "utf8").matchAll(/\b(?:from|import)\s*\(?\s*"(\.\.?\/[^"]+)"/g)]
      .map(([, path]) => [file, join(dirname(file), path)])
  );
}

/**
 * The circles among the files and subfolders of any one folder, each as the imports that make it. A circle of
 * files that crosses folders is also a circle of those folders, so this finds both kinds.
 */
export function findCircles(imports) {
  const edges = new Map();
  for (const [from, to] of imports) {
    const [left, right] = [from.split("/"), to.split("/")];
    const depth = left.findIndex((part, at) => part !== right[at]) + 1;
    const [source, target] = [left, right].map((parts) => parts.slice(0, depth).join("/"));
    if (!edges.has(source)) edges.set(source, new Map());
    edges.get(source).set(target, `${from} imports ${to}`);
  }
  const circles = [];
  const done = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) {
      const circle = path.slice(path.indexOf(node));
      circles.push(circle.map((step, at) => edges.get(step).get(circle[at + 1] ?? node)));
    } else if (!done.has(node)) {
      for (const next of edges.get(node)?.keys() ?? []) visit(next, [...path, node]);
      done.add(node);
    }
  };
  for (const node of edges.keys()) visit(node, []);
  return circles;
}
