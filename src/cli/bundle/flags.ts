// The flags that the commands for bundles and for sources share.

export const include = {
  kind: "repeat",
  placeholder: "glob",
  brief: "Only paths that match, such as 'skills/deploy' or 'rules/*.md'",
} as const;

export const skipRefused = {
  kind: "boolean",
  brief: "Name each skill, agent or rule that is refused, and install the rest",
} as const;

export const allowHooks = { kind: "boolean", brief: "Let a bundle write hooks.json" } as const;
