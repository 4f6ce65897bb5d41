import assert from "node:assert/strict";
import { waitUpTo } from "../../src/store/runtime.ts";
import { pause, withDeadline, within } from "../../src/store/timers.ts";

const HOUR = 3_600_000;
const late = new Error("late");
const untilAborted = (signal) => pause(HOUR, signal).then(() => signal.reason);

Deno.test("a pause ends when its signal aborts, also if it has already", async () => {
  const control = new AbortController();
  const waiting = pause(HOUR, control.signal);
  control.abort();
  assert.deepEqual(await Promise.all([waiting, pause(HOUR, control.signal)]), [undefined, undefined]);
});

Deno.test("within gives the value, the failure, or undefined when the time is up", async () => {
  assert.equal(await within(HOUR, Promise.resolve(7)), 7);
  await assert.rejects(within(HOUR, Promise.reject(late)), late);
  assert.equal(await within(1, new Promise(() => {})), undefined);
});

Deno.test("waitUpTo gives the value, the failure, or undefined when the time is up", async () => {
  assert.equal(await waitUpTo(HOUR, Promise.resolve(0)), 0);
  await assert.rejects(waitUpTo(HOUR, Promise.reject(late)), late);
  const control = new AbortController();
  assert.equal(await waitUpTo(1, pause(HOUR, control.signal).then(() => 7)), undefined);
  control.abort();
});

Deno.test("waitUpTo does not count the time that the process stood still", async () => {
  const { promise, resolve } = Promise.withResolvers();
  const waiting = waitUpTo(200, promise);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  setTimeout(resolve, 1, 7);
  assert.equal(await waiting, 7);
});

Deno.test("a deadline aborts the work with the reason that it was given", async () => {
  assert.equal(await withDeadline(1, late, untilAborted), late);
});

Deno.test("the caller's signal reaches work under way, but not work that has ended", async () => {
  const control = new AbortController();
  const ended = await withDeadline(HOUR, late, (signal) => Promise.resolve(signal), control.signal);
  const running = withDeadline(HOUR, late, untilAborted, control.signal);
  control.abort(new Error("stopped"));
  assert.equal(await running, control.signal.reason);
  assert.equal(ended.aborted, false);
  await assert.rejects(withDeadline(HOUR, late, untilAborted, control.signal), /stopped/);
});
