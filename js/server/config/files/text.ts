import { readFile } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";

/** A file's bytes. The error names the file, which Node's own does not always. */
export async function readBytes(file: string | URL): Promise<Uint8Array> {
  try {
    return await readFile(file);
  } catch (cause) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
    throw new Error(`Cannot read ${file}: ${reason}.`, { cause });
  }
}

/** UTF-8 as text, without a byte order mark and with every line ended by "\n". */
export function decodeText(bytes: Uint8Array, name: string | URL): string {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    // UTF-16 without a byte order mark is valid UTF-8, full of NULs.
    if (!text.includes("\0")) {
      return text.replace(/\r\n?/g, "\n");
    }
  } catch {
    // Reported below.
  }
  throw new Error(`${name} is not UTF-8 text. Save it with the encoding UTF-8.`);
}

export async function readText(file: string | URL): Promise<string> {
  return decodeText(await readBytes(file), file);
}
