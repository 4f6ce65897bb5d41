// The conversions that git's core.autocrlf makes.
const [CR, LF] = [13, 10];

export function withLf(bytes: Uint8Array): Uint8Array {
  return bytes.includes(CR) ? bytes.filter((byte, at) => byte !== CR || bytes[at + 1] !== LF) : bytes;
}

export function withCrlf(bytes: Uint8Array): Uint8Array {
  const converted = new Uint8Array(2 * bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === LF && bytes[at - 1] !== CR) converted[length++] = CR;
    converted[length++] = bytes[at]!;
  }
  return converted.subarray(0, length);
}

/** git converts no file with a NUL. */
export function isConvertible(bytes: Uint8Array): boolean {
  return !bytes.includes(0);
}
