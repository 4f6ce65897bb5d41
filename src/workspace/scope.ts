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
