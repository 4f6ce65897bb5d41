import assert from "node:assert/strict";
import { findConflictLine } from "../../src/text/conflicts.ts";

const BOTH = "<<<<<<< HEAD\nnpm ci\n=======\nyarn\n>>>>>>> topic";
const cases = [
  ["both sides", `# T\n${BOTH}`, 2],
  ["the common ancestor too", "<<<<<<< ours\na\n||||||| base\nb\n=======\nc\n>>>>>>> theirs", 1],
  ["markers in the frontmatter", `---\n${BOTH}\n---\n`, 2],
  ["a marker that was overlooked", "# T\nyarn\n>>>>>>> topic", 3],
  ["longer markers", "<<<<<<<<<< HEAD", 1],
  ["a conflict in a block of commands", `# Install\n\`\`\`sh\n${BOTH}\n\`\`\``, 3],
  ["a conflict in a page about merging", `# Merging\n${BOTH}`, 2],
  ["an example in a page about merging", `# Resolve conflicts\n\`\`\`sh\ncd a\n${BOTH}\n\`\`\``, undefined],
  ["an example as plain text", `# T\n\`\`\`\n${BOTH}\n\`\`\``, undefined],
  ["an underlined heading", "Install\n=======\n", undefined],
  ["markers in a sentence", "Look for `<<<<<<< HEAD` and `>>>>>>> topic`.", undefined],
];
for (const [name, text, line] of cases) {
  Deno.test(`conflict markers: ${name}`, () => {
    assert.equal(findConflictLine(text), line);
    assert.equal(findConflictLine(`\ufeff${text.replaceAll("\n", "\r\n")}`), line);
  });
}
