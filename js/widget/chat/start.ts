// The lazy half of <callgate-chat>: makes its client and starts the conversation.
import { createClient } from "../../client/client.js";
import type { Client, ClientOptions, ConfirmAnswer, ConfirmRequest } from "../../client/types.js";
import { registerWebMcp } from "../../integrations/webmcp.js";
import { alertFor } from "./alerts.js";
import { Conversation, type Host } from "./conversation.js";

export { default as styles } from "../styles/log.css";

/** Attributes win over `options`, and `options.confirm` over the built-in card. */
function clientOptions({ chat }: Host, confirm: ClientOptions["confirm"]): ClientOptions {
  const endpoint = chat.getAttribute("endpoint");
  const worker = chat.getAttribute("worker");
  return {
    confirm,
    ...chat.options,
    ...(chat.handlers && { handlers: chat.handlers }),
    ...(endpoint !== null && { endpoint }),
    // Some frameworks write a bare attribute as "true".
    ...(worker !== null && { worker: ["", "true"].includes(worker) || worker }),
  } as ClientOptions;
}

/** Answers undefined, with the reason shown to the visitor, if no client could be made. */
export async function startConversation(
  host: Host & { retry(): void },
): Promise<Conversation | undefined> {
  const { chat, panel, signal } = host;
  const given = chat.client;
  let client: Client | undefined;
  // A client that the page gave us is the page's to close.
  const release = () => given ?? client?.close();

  async function confirm(request: ConfirmRequest): Promise<ConfirmAnswer> {
    const answer = await chat.confirm(request);
    if (signal.aborted) {
      // The element left the page. A closed client ignores this answer and keeps the card, as for
      // a reload.
      await release();
    }
    return answer;
  }

  // Fetched now, since a deploy may have renamed the file by the time of the first card.
  import("../form/card.js").catch(() => undefined);

  try {
    client = given ?? (await createClient(clientOptions(host, confirm)));
    signal.throwIfAborted();
    signal.addEventListener("abort", release);
    const conversation = new Conversation(client, host);
    await conversation.restore();
    signal.throwIfAborted();

    if (!chat.hasAttribute("no-webmcp")) {
      registerWebMcp(client, { signal }).catch(reportError);
    }
    host.emit("callgate-ready", client);
    return conversation;
  } catch (error) {
    release();
    if (!signal.aborted) {
      panel.setAlert(alertFor(error, host.retry));
    }
    return undefined;
  }
}
