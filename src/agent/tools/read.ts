import * as z from "zod";
import { Refusal } from "../../refusal.ts";
import { clip, count, decode, splitLines } from "../../text/strings.ts";
import { type Tool, tool, type ToolResult } from "../loop/tool.ts";
import { looksBinary } from "./binary.ts";
import type { FileAccess } from "./file_access.ts";

export const MAX_FILE_BYTES = 16 << 20;
const PAGE_CHARS = 24_000;
const LINE_CHARS = 2000;

/** Refuses what is missing, too large or not text. */
export function readTextFile(fileAccess: FileAccess, path: string): Uint8Array {
  const bytes = fileAccess.system.readBytes(path, MAX_FILE_BYTES);
  const name = fileAccess.name(path);
  if (!bytes) throw new Refusal("file-not-found", `${name} does not exist`, "Look for it with search.");
  if (looksBinary(decode(bytes.subarray(0, 8000)))) {
    throw new Refusal("binary-file", `${name} is not text`, "File tools handle text only.");
  }
  return bytes;
}

function page(lines: readonly string[], first: number, limit: number, noun: string): ToolResult {
  const shown: string[] = [];
  let size = 0;
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    if (size > PAGE_CHARS) break;
    shown.push(line.length > LINE_CHARS ? `${clip(line, LINE_CHARS)} [… line cut]` : line);
    size += shown.at(-1)!.length + 1;
  }
  const next = first + shown.length;
  const whole = shown.length === lines.length;
  const summary = `${whole ? "" : `${shown.length} of `}${count(lines.length, noun)}`;
  if (!whole) shown.push(`[${summary}.${next <= lines.length ? ` Go on with offset ${next}.` : ""}]`);
  return { text: shown.join("\n") || "(empty)", summary };
}

export function readTool(fileAccess: FileAccess): Tool {
  return tool({
    name: "read",
    description: "Read a text file, or list a folder.",
    input: z.object({
      file_path: z.string().describe("Relative to the project's top folder, or absolute"),
      offset: z.int().min(0).optional().describe("The first line, counted from 1"),
      limit: z.int().min(1).optional().describe("How many lines"),
    }),
    prepare({ file_path, offset, limit = 2000 }) {
      const path = fileAccess.forReading(file_path);
      return {
        subject: fileAccess.name(path),
        run() {
          if (fileAccess.system.stat(path)?.isDirectory) {
            const names = fileAccess.system.list(path).map(({ name, kind }) =>
              kind === "directory" ? `${name}/` : name
            );
            return page(names, offset || 1, limit, "name");
          }
          const lines = splitLines(decode(readTextFile(fileAccess, path)));
          if (lines.at(-1) === "") lines.pop();
          return page(lines, offset || 1, limit, "line");
        },
      };
    },
  });
}
