// A site whose assistant can hand over, for the tests of conversations.
import { call, collect, startSite, tool } from "./client.js";
import { newDatabase } from "./databases.js";

export const HANDOVER = { calls: [call("handover", { summary: "A broken wheel" })] };

export const TOOLS = [
  { builtin: "handover" },
  { builtin: "contact" },
  tool("stock", { effect: "read" }),
  tool("refund", { confirm: "staff" }),
];

/** `startSite`, with `chat(client, text)` and `session()`, the id of the latest caller's. */
export async function startHelpDesk(t, { engine, ...options } = {}) {
  const database = options.database ?? (await newDatabase(engine));
  const site = await startSite(t, { tools: TOOLS, ...options, database });
  return Object.assign(site, {
    staff: site.endpoint.staff,
    chat: (client, text) => collect(client.chat(text)),
    session: async () => (await site.entries({ event: "call" })).at(-1).session,
  });
}

/** Each entry of a conversation, or of a client's transcript, in a few words. */
export function linesOf(entries) {
  return entries.map((entry) => {
    const { tool, status } = entry.outcome ?? entry;
    return tool ? `${tool} ${status}` : `${entry.type}: ${entry.text}`;
  });
}

/** Resolves to the next event of a type that arrives outside a reply. */
export function nextEvent(client, type) {
  return new Promise((resolve) => {
    client.subscribe((event) => event.type === type && resolve(event));
  });
}
