// The console's files, embedded by the build, which bundles `app.ts` with all that it imports.
import app from "../console/app.ts?bundled" with { type: "text" };
import icon from "../console/icon.svg" with { type: "text" };
import page from "../console/index.html" with { type: "text" };
import baseCss from "../console/style/base.css" with { type: "text" };
import budgetCss from "../console/style/budget.css" with { type: "text" };
import frameCss from "../console/style/frame.css" with { type: "text" };
import partsCss from "../console/style/parts.css" with { type: "text" };
import phoneCss from "../console/style/phone.css" with { type: "text" };
import reportCss from "../console/style/report.css" with { type: "text" };
import seriesCss from "../console/style/series.css" with { type: "text" };
import { Refusal } from "../../refusal.ts";
import { type Route, route } from "./route.ts";

/** Later ones override earlier ones. */
const STYLES = [baseCss, frameCss, partsCss, reportCss, budgetCss, seriesCss, phoneCss];
const FILES = new Map<string, [type: string, text: string]>([
  ["style.css", ["text/css", STYLES.join("\n")]],
  ["icon.svg", ["image/svg+xml", icon]],
  ["app.js", ["text/javascript", app]],
]);

/** Trusted types with no policy: the page cannot turn a string into markup, even by mistake. */
const POLICY = [
  "default-src 'none'",
  ...["script", "style", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  ...["base-uri", "form-action", "frame-ancestors", "trusted-types"].map((name) => `${name} 'none'`),
  "require-trusted-types-for 'script'",
].join("; ");

function file(type: string, text: string): Response {
  return new Response(text, {
    headers: {
      "Content-Type": `${type}; charset=utf-8`,
      "Content-Security-Policy": POLICY,
      "X-Content-Type-Options": "nosniff",
      "Referrer-Policy": "same-origin",
      "Cache-Control": "no-cache",
    },
  });
}

export const consoleRoutes: readonly Route[] = [
  route("GET /", ({ http }) => http.redirect("ui"), { access: "open" }),
  route("GET /ui/", ({ http }) => http.redirect("../ui"), { access: "open" }),
  route("GET /ui", () => file("text/html", page), { access: "open" }),
  route("GET /ui/:file", ({ param }) => {
    const found = FILES.get(param("file"));
    if (found) return file(...found);
    throw new Refusal("file-not-found", "The console has no such file", "Open /ui.");
  }, { access: "open" }),
];
