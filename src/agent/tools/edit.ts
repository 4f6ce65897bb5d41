import { structuredPatch } from "diff";
import * as z from "zod";
import { openEditable } from "../../text/editable.ts";
import { Refusal } from "../../refusal.ts";
import { escapeRegExp, sameBytes, splitLines } from "../../text/strings.ts";
import { type Action, type Tool, tool } from "../loop/tool.ts";
import { MAX_FILE_BYTES, readTextFile } from "./read.ts";
import type { FileAccess } from "./file_access.ts";

const BOM = "\ufeff";

/** Unified hunks. Two texts with little in common are shown whole, since comparing them takes too long. */
function renderDiff(before: string, after: string): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: 2000 });
  const signed = (sign: string, text: string) =>
    text ? splitLines(text.trimEnd()).map((line) => sign + line) : [];
  const lines = patch?.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunk.lines]) ??
    [...signed("-", before), ...signed("+", after)];
  return lines.filter((line) => !line.startsWith("\\")).map((line) => line.replace(/\r$/, "")).join("\n");
}

/** The model sees and writes plain line feeds; the file keeps its own line ends. */
function matchLineEnds(file: string, text: string): string {
  return file.includes("\r\n") && !/(?<!\r)\n/.test(file) ? text.replace(/\r?\n/g, "\r\n") : text;
}

function replaceIn(file: string, wanted: string, replacement: string, all: boolean): string {
  // In a file of mixed line ends, any kind matches. A CRLF is one line end, never two.
  const escaped = splitLines(wanted).map(escapeRegExp);
  const pattern = new RegExp(escaped.join("(?:\\r?\\n|\\r(?!\\n))"), "g");
  const found = file.match(pattern)?.length ?? 0;
  if (found === 0) {
    throw new Refusal(
      "text-not-found",
      "old_string is not in the file",
      "Read the file, and copy it exactly.",
    );
  }
  if (found > 1 && !all) {
    const hint = "Add the lines around it, or set replace_all.";
    throw new Refusal("text-not-unique", `old_string is in the file ${found} times`, hint);
  }
  return file.replace(pattern, (old) => matchLineEnds(old.includes("\n") ? old : file, replacement));
}

/** Plans a change of one file. It is made only if the file is then still as the diff showed it. */
function planChange(
  fileAccess: FileAccess,
  given: string,
  rewrite: (text: string | undefined) => string,
  onChange: (name: string) => void,
): Action {
  const { system } = fileAccess;
  const { path, steers } = fileAccess.forWriting(given);
  const name = fileAccess.name(path);
  const bytes = system.exists(path) ? readTextFile(fileAccess, path) : undefined;
  const { text, toBytes } = openEditable(bytes);
  const after = rewrite(bytes && text);
  if (bytes && after === text) throw new Refusal("no-change", `${name} has that content already`, "Go on.");
  const diff = renderDiff(text, after);
  return {
    subject: name,
    needs: steers ? "instructions" : "edit",
    diff,
    run() {
      const now = system.readBytes(path, MAX_FILE_BYTES);
      if (system.locate(path) !== path || !sameBytes(now, bytes)) {
        throw new Refusal("file-changed", `${name} changed while the edit waited`, "Read it again.");
      }
      system.write(path, toBytes(after));
      onChange(name);
      const lines = (sign: string) => diff.split("\n").filter((line) => line[0] === sign).length;
      return { text: `${bytes ? "Changed" : "Created"} ${name}.`, summary: `+${lines("+")} -${lines("-")}` };
    },
  };
}

export function editTools(fileAccess: FileAccess, onChange: (name: string) => void): Tool[] {
  return [
    tool({
      name: "edit",
      description: "Replace exact text in a file. old_string must occur once, unless replace_all is set.",
      input: z.object({
        file_path: z.string(),
        old_string: z.string().min(1),
        new_string: z.string(),
        replace_all: z.boolean().optional(),
      }),
      prepare: ({ file_path, old_string, new_string, replace_all = false }) =>
        planChange(fileAccess, file_path, (text) => {
          if (text !== undefined) return replaceIn(text, old_string, new_string, replace_all);
          throw new Refusal("file-not-found", `${file_path} does not exist`, "Create it with write.");
        }, onChange),
    }),
    tool({
      name: "write",
      description: "Create a file with its folders, or replace a file's whole content.",
      input: z.object({ file_path: z.string(), content: z.string() }),
      prepare: ({ file_path, content }) =>
        planChange(fileAccess, file_path, (text = "") => {
          const mark = text[0] === BOM && content[0] !== BOM ? BOM : "";
          return matchLineEnds(text, mark + content);
        }, onChange),
    }),
  ];
}
