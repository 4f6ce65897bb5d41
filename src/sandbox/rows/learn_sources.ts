import { commentsDir, healthHistoryDir, reviewConfigPath } from "../../store/layout.ts";
import { learningConfigPath, modelExtractorEnabled } from "../../learn/model/config.ts";
import { System } from "../../store/system.ts";
import { grantOf } from "../grant.ts";
import { type Call, endpoint, type Row } from "../row.ts";

/** What extraction needs beside observations. There is no network, and no key, unless the model is enabled. */
export async function otherSourcesRow(call: Call): Promise<Required<Pick<Row, "read" | "net" | "env">>> {
  const { roots } = call;
  const read = [
    reviewConfigPath(roots),
    commentsDir(roots),
    healthHistoryDir(roots),
    learningConfigPath(roots),
  ];
  const system = new System(grantOf({ read: [learningConfigPath(roots)] }, roots, {}).mounts);
  if (!modelExtractorEnabled(system, roots)) return { read, net: [], env: [] };
  const model = (await import("../../agent/providers/settings.ts")).modelGrant(call);
  return { read: [...read, ...model.read], net: endpoint(model.url), env: model.env };
}
