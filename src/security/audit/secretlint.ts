// Loaded only once a text holds something that begins like one of its tokens.
import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

// With `filter-comments`, a comment in the scanned text could switch the scan off.
const config = {
  rules: rules.filter(({ meta }) => !meta.id.endsWith("filter-comments")).map((rule) => ({
    id: rule.meta.id,
    rule,
  })),
};

/** The name of the provider whose format this token has, such as `figma`. */
export async function findProvider(token: string): Promise<string | undefined> {
  const { messages } = await lintSource({
    source: { content: token, filePath: "token.txt", ext: ".txt", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  return messages[0]?.ruleId.replace("@secretlint/secretlint-rule-", "");
}
