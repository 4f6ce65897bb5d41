import assert from "node:assert/strict";
import { staysLocked } from "../../src/store/runtime.ts";
import { hostOf } from "../support/host.js";
import { scratchTest } from "../support/scratch.js";

scratchTest(
  "a timed lock gives up while it is held, and a waiter that gave up keeps nobody out",
  async (scratch) => {
    const { system } = hostOf(scratch);
    const path = scratch.path("locks/a.lock");
    const isHeld = (ms) => staysLocked(system.open(path, { read: true }), ms);
    const held = await system.tryLock(path, 10_000);
    assert.equal(await system.tryLock(path, 100), undefined);
    assert.equal(await isHeld(100), true);
    held.close();
    assert.equal(await isHeld(10_000), false);
    (await system.tryLock(path, 10_000)).close();
  },
);
