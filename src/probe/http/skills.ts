import { requireCleanText } from "../../security/scan.ts";
import { sha256 } from "../../store/digest.ts";
import { decode, encode } from "../../text/strings.ts";
import { badRequest } from "../intake/alert.ts";
import { diffHunks } from "../runbooks/diff.ts";
import { MEMORY_FILE, SYSTEM_PROMPT_FILE } from "../runs/inputs.ts";
import { type Call, parseContent, type Route, route } from "./route.ts";

/** JSON may spell each of the 256 KiB as six characters. */
const PUT = { maxKiB: 6 * 256 + 1 };

const parseBaseDigest = ({ base }: Call["body"]) => typeof base === "string" ? base : undefined;

/** GET and PUT for one of the operator's instruction files. */
function instructionRoutes(path: string, file: string): Route[] {
  return [
    route(
      `GET /v1/${path}`,
      ({ service: { probe } }) => ({ content: probe.system.readText(probe.path(file)) ?? "" }),
    ),
    route(`PUT /v1/${path}`, async ({ service: { probe, editor: { inputs } }, body }) => {
      const content = parseContent(body);
      requireCleanText(content, file, "unsafe-text");
      await inputs.locked(() => inputs.replace(probe.path(file), content));
      return { saved: true, bytes: encode(content).length };
    }, PUT),
  ];
}

export const skillRoutes: readonly Route[] = [
  route("GET /v1/skills", ({ service }) => service.editor.library.list()),
  route("GET /v1/deleted-skills", ({ service }) => service.editor.library.listDeleted()),
  route("GET /v1/skills/:name", ({ service: { editor: { library } }, param }) => {
    const place = library.get(param("name"));
    const content = library.readText(place.name);
    return { ...library.describe(place), content, digest: sha256(content) };
  }),
  route("PUT /v1/skills/:name", async ({ service, param, body }) => {
    const content = parseContent(body);
    if (content.trim() === "") throw badRequest("content is empty");
    const original = typeof body.original === "string" ? body.original : undefined;
    const name = param("name");
    const { text, ...saved } = await service.editor.save(name, content, {
      base: parseBaseDigest(body),
      original,
    });
    return { saved: true, name, layer: "project", bytes: encode(text).length, ...saved };
  }, PUT),
  route("DELETE /v1/skills/:name", async ({ service, param }) => {
    await service.editor.delete(param("name"));
    return { deleted: true, name: param("name") };
  }),
  route(
    "GET /v1/skills/:name/origin",
    ({ service: { editor: { library } }, param }) => library.readOrigin(library.get(param("name")).name),
  ),
  route("POST /v1/skills/:name/review", async ({ service, param, body }) => {
    await service.editor.review(param("name"), parseBaseDigest(body));
    return { reviewed: true, name: param("name") };
  }),
  route(
    "GET /v1/skills/:name/history",
    ({ service, param }) => service.editor.library.history(param("name")),
  ),
  route("GET /v1/skills/:name/history/:stamp", ({ service: { editor: { library } }, param }) => {
    const name = param("name");
    const content = decode(library.version(name, param("stamp")));
    const diff = diffHunks(content, library.readText(name))?.map(({ lines }) => lines) ?? null;
    return { name, stamp: Number(param("stamp")), content, diff };
  }),
  route("POST /v1/skills/:name/history/:stamp/restore", async ({ service, param }) => {
    await service.editor.restore(param("name"), param("stamp"));
    return { restored: true, name: param("name"), stamp: Number(param("stamp")) };
  }),
  ...instructionRoutes("memory", MEMORY_FILE),
  ...instructionRoutes("system-prompt", SYSTEM_PROMPT_FILE),
];
