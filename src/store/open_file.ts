// Reads a file that is open already, which takes no permission.

export function fileSize(file: Deno.FsFile): number {
  return file.seekSync(0, Deno.SeekMode.End);
}

/** Up to `length` bytes from `start`. One read call may give fewer than there are. */
export function readAt(file: Deno.FsFile, start: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  file.seekSync(start, Deno.SeekMode.Start);
  let filled = 0;
  for (let size; filled < length && (size = file.readSync(bytes.subarray(filled)));) filled += size;
  return bytes.subarray(0, filled);
}

/** The last `length` bytes, or all of a shorter file. */
export function readTail(file: Deno.FsFile, length: number): Uint8Array {
  const size = fileSize(file);
  return readAt(file, Math.max(0, size - length), Math.min(size, length));
}

/** The line ends from `start` on. It stops reading once it has found `enough`. */
export function countLineEnds(file: Deno.FsFile, start = 0, enough = Infinity): number {
  let found = 0;
  for (
    let bytes;
    found < enough && (bytes = readAt(file, start, 1 << 16)).length > 0;
    start += bytes.length
  ) {
    for (let at = -1; (at = bytes.indexOf(10, at + 1)) >= 0;) found++;
  }
  return found;
}
