import { type Figure, invoke, KERYX, NODE_START, race } from "./measure.ts";

export const COMMANDS = [
  "--version",
  "status",
  "doctor",
  "hooks list",
  "learn list",
  "learn status",
  "memory list",
  "bundle list",
  "workspace list",
  "integrations list",
  "security check-output",
];

export default async function startup(dir: string): Promise<Figure[]> {
  const keryx = (words: string) =>
    invoke({ argv: [KERYX, ...words.split(" ")], cwd: dir, env: { HOME: dir } });
  await keryx("init");
  const contenders = Object.fromEntries(COMMANDS.map((words) => [words, { run: () => keryx(words) }]));
  const times: Record<string, number> = await race({ ...contenders, node: NODE_START });
  return COMMANDS.map((words) => (
    {
      name: `\`keryx ${words}\``,
      value: times[words]!,
      against: "N",
      baseline: times.node!,
      unit: "ms",
    }
  ));
}
