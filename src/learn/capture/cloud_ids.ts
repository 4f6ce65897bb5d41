// Account ids, resource ids and public addresses name someone's infrastructure, and lessons travel.

/** An AWS account or a Google project number, a UUID, and an AWS resource such as `i-0abc…` or `sg-…`. */
const IDS =
  /(?<![\w.-])\d{12}(?!\w)|(?<=\bprojects\/)\d{6,}|(?<![\da-f])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?![\da-f])|(?<=\b(?:i|ami|vol|snap|vpc|subnet|sg|eni|igw|nat|rtb|acl|lt|fs|tgw|vpce|eipalloc)-)[\da-f]{8}(?:[\da-f]{9})?\b|(?<=\bocid1\.)[\w.-]+/gi;
/** Not after `==` or the word "version", where four numbers are a version. */
const IPV4 =
  /(?<![\w.]|==|[vV]ersion[= ])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\w|\.\w)/g;
const NOT_PUBLIC = /^(?:0|10|127|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01])|25\d)\./;
/** Every public IPv6 address begins with a 2 or a 3. */
const IPV6 = /(?<![\w:])[23][\da-f]{3}:[\da-f]{1,4}:(?:[\da-f]{0,4}:){1,5}[\da-f]{0,4}(?![\w:])/gi;
/** An address as AWS writes it into a host name. */
const HOST_ADDRESS = /(?<=\bec2-)\d{1,3}(?:-\d{1,3}){3}/g;

/** Each pattern runs only where it could match: compiling one takes the hook longer than running it. */
export function withoutCloudIds(text: string): string {
  let masked = /[\da-fA-F]{6}|ocid1/.test(text) ? text.replace(IDS, "<id>") : text;
  if (/\d[.-]\d+[.-]\d+[.-]\d/.test(masked)) {
    masked = masked.replace(IPV4, (address) => NOT_PUBLIC.test(address) ? address : "<address>")
      .replace(HOST_ADDRESS, "<address>");
  }
  return /\w{4}:\w+:/.test(masked) ? masked.replace(IPV6, "<address>") : masked;
}
