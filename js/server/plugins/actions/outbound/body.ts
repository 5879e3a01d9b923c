import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { collect } from "../../../http/body.js";
import { OutboundError } from "./error.js";

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const DECODERS = new Map<string, Decoder>([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

export const ACCEPT_ENCODING = [...DECODERS.keys()].join(", ");

/** Reads a whole response. `maxBytes` holds both on the wire and after decompression. */
export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = () =>
    new OutboundError("too_large", `The response is larger than ${maxBytes} bytes.`, true);
  const bytes = await collect(response, maxBytes, tooLarge);

  const encoding = response.headers["content-encoding"]?.toLowerCase() || "identity";
  const decode = DECODERS.get(encoding);
  // Some sites name a charset in this header. Compressed bytes are not UTF-8 text.
  if (encoding === "identity" || bytes.length === 0 || (!decode && isUtf8(bytes))) {
    return bytes;
  }
  if (!decode) {
    throw new OutboundError("unreadable", "The response has an unknown Content-Encoding.", true);
  }
  try {
    return await decode(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    throw error instanceof RangeError
      ? tooLarge()
      : new OutboundError("unreadable", `The response is not valid ${encoding} data.`, true);
  }
}
