// What `kill -9` leaves is the tree as it stood between two system calls. One acceptance is run with a copy
// taken before each call that changes a file; every copy must then be sound, and be settled either way.
import assert from "node:assert/strict";
import fs from "node:fs";
import { scratchTest } from "../support/scratch.js";
import { knowledgeFiles, mint, seedProposal, servicesOf } from "../support/workspaces.js";

async function statesDuring(scratch, action) {
  const states = new Map();
  let copying = false;
  const calls = [
    [Deno.FsFile.prototype, "writeSync"],
    ...["renameSync", "linkSync", "removeSync"].map((name) => [Deno, name]),
  ];
  const originals = calls.map(([owner, name]) => owner[name]);
  for (const [at, [owner, name]] of calls.entries()) {
    owner[name] = function (...args) {
      if (!copying) {
        copying = true;
        const tree = scratch.tree(scratch.dir);
        // A temporary file among the proposal's own records changes nothing that is read.
        const files = Object.entries(tree).filter(([path]) => !/\/workspaces\/.*keryx-tmp$/.test(path));
        states.set(JSON.stringify(files), tree);
        copying = false;
      }
      return originals[at].apply(this, args);
    };
  }
  try {
    await action();
  } finally {
    for (const [at, [owner, name]] of calls.entries()) owner[name] = originals[at];
  }
  return [...states.values()];
}

for (const [kind, fileCount] of [["wiki-update", 1], ["memory-entry", 1], ["risk", 2]]) {
  scratchTest(`accepting a ${kind} survives a kill at every step`, async (scratch) => {
    const proposal = await seedProposal(scratch, { kind });
    const confirmToken = await mint(scratch, proposal);
    const services = servicesOf(scratch);
    const review = (decision) => services.review({ ...proposal, decision, confirmToken });
    const states = await statesDuring(scratch, () => review("accepted"));
    assert.ok(states.length > 10);
    const written = knowledgeFiles(scratch);
    assert.equal(written.length, fileCount);

    for (const state of states) {
      for (const decision of ["accepted", "rejected"]) {
        for (const dir of [scratch.project, scratch.home]) fs.rmSync(dir, { recursive: true });
        for (const [path, text] of Object.entries(state)) scratch.write(`../${path}`, text);
        assert.equal((await services.proposals()).proposals.length, 1);
        assert.equal((await review(decision)).event.toStatus, decision);
        const accepted = decision === "accepted";
        assert.deepEqual(knowledgeFiles(scratch), accepted ? written : []);
        assert.equal(services.show(proposal.workspaceId).resources.length, accepted ? 2 : 1);
        const decisions = Object.entries(scratch.tree(proposal.dir)).filter(([path]) =>
          path.endsWith(".decision.json")
        );
        assert.deepEqual(decisions.map(([, text]) => JSON.parse(text).decision), [decision]);
      }
    }
  });
}
