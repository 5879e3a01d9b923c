import { parseJson } from "../../core/json.js";
import { isObject } from "../config/check.js";
import { FIXED } from "../config/limits.js";
import { badRequest, EndpointError } from "../errors.js";

const decoder = new TextDecoder("utf-8", { fatal: true });

function tooLarge(maxBytes: number): EndpointError {
  return new EndpointError(413, "too_large", `The body is larger than ${maxBytes} bytes.`);
}

/** The bytes of a stream. Once they pass `maxBytes`, it throws the error that `tooLarge` gives. */
export async function collect(
  stream: AsyncIterable<Uint8Array> | Uint8Array[],
  maxBytes: number,
  tooLarge: () => Error,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) {
      throw tooLarge();
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readStream({ body }: Request, maxBytes: number): Promise<Uint8Array> {
  // Cancelling the stream would drop the connection before the answer is sent.
  return collect(body?.values({ preventCancel: true }) ?? [], maxBytes, () => tooLarge(maxBytes));
}

export async function readBytes(
  request: Request,
  maxBytes: number,
): Promise<Uint8Array | ArrayBuffer> {
  const declared = Number(request.headers.get("content-length") ?? Number.NaN);
  if (declared > maxBytes) {
    throw tooLarge(maxBytes);
  }
  if (request.bodyUsed) {
    throw new TypeError("The request's body has been read already, by `identify` or a middleware.");
  }
  try {
    // HTTP holds a body to its declared length, and reading it whole is much the quicker.
    const isBounded = declared >= 0 && !request.headers.has("transfer-encoding");
    const bytes = await (isBounded ? request.arrayBuffer() : readStream(request, maxBytes));
    if (bytes.byteLength > maxBytes) {
      throw tooLarge(maxBytes);
    }
    return bytes;
  } catch (error) {
    throw error instanceof EndpointError ? error : badRequest("The body was cut off.");
  }
}

/** Whether `JSON.parse` may have lost digits of this value. From 1e21 on, any number is a float. */
export function mayBeRounded(value: unknown): boolean {
  const size = typeof value === "number" ? Math.abs(value) : 0;
  return size > Number.MAX_SAFE_INTEGER && size < 1e21;
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) {
    return false;
  }
  return depth === 0 || Object.values(value).some((member) => isTooDeep(member, depth - 1));
}

export async function readText(request: Request, maxBytes: number): Promise<string> {
  const bytes = await readBytes(request, maxBytes);
  try {
    return decoder.decode(bytes);
  } catch {
    throw badRequest("The body is not UTF-8.");
  }
}

/** The body as a JSON object, with no body read as `{}`. */
export async function readJson(
  request: Request,
  maxBytes: number,
): Promise<Record<string, unknown>> {
  const text = await readText(request, maxBytes);
  let body: unknown;
  try {
    body = text === "" ? {} : parseJson(text);
  } catch {
    throw badRequest("The body is not JSON.");
  }
  if (!isObject(body)) {
    throw badRequest("Expected the body to be a JSON object.");
  }
  if (isTooDeep(body, FIXED.bodyDepth)) {
    throw badRequest(`The body is nested more than ${FIXED.bodyDepth} deep.`);
  }
  return body;
}
