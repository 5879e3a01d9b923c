import { NothingDone } from "../../core/life.js";
import type { Connection } from "../connection.js";
import { newKey } from "../storage.js";
import type { PageHandlerContext } from "../types.js";

/** What the page's handler of `tool` returns or throws. */
export async function callHandler(
  connection: Connection,
  tool: string,
  args: unknown,
  { signal, callId = newKey(), values = {} }: Partial<PageHandlerContext> & { signal: AbortSignal },
): Promise<unknown> {
  const { handlers = {} } = connection.options;
  if (!Object.hasOwn(handlers, tool)) {
    throw new NothingDone(`The client has no handler for "${tool}".`);
  }
  return handlers[tool]?.(args, { signal, callId, values, user: await connection.user() });
}
