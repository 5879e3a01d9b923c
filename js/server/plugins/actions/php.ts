// The answers of the adapter in php/. Anything that a PHP site prints before the adapter answers
// sends the status 200, whatever the tool then does. In that case the adapter ends its output with a
// line that has the true status and body. See php/src/Reply.php.
import type { OutboundResponse } from "./outbound/send.js";

const MARK = "\ncallgate-reply ";

/** The header that names a PHP tool, and so marks its requests. */
export const PHP_TOOL_HEADER = "callgate-tool";

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** What the adapter answered. Throws if a success is not its own, as when a tool exits. */
export function adapterReply(
  response: OutboundResponse,
  warn: (error: Error) => void,
): OutboundResponse {
  const text = new TextDecoder().decode(response.body);
  const [line, status, body = ""] =
    /^\ncallgate-reply (\d{3}) ([^\n]*)\n/.exec(text.slice(text.lastIndexOf(MARK))) ?? [];
  if (line) {
    warn(new Error("The PHP site printed something before its answer. PHP's log says where."));
    const headers = { "content-type": "application/json" };
    return { status: Number(status), headers, body: Buffer.from(body) };
  }
  const isOwn = /json/.test(response.headers["content-type"] ?? "") && isJson(text);
  if (response.status < 300 && !isOwn) {
    throw new Error(
      `The PHP site answered ${response.status} without the adapter's JSON. A tool may have exited, or met a fatal error.`,
    );
  }
  return response;
}
