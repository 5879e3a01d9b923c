// What the console works with. Each part of the server keeps its own queries, and this file puts
// them together. Only the console imports it, so an endpoint without one loads none of them.
import { callBacklog } from "./calls/backlog.js";
import { internalsOf } from "./internals.js";
import { journalDesk } from "./journal/desk.js";
import { WebhookDesk } from "./plugins/actions/desk.js";
import { InboxDesk } from "./plugins/builtins/desk.js";
import { ConversationDesk } from "./plugins/conversations/desk.js";
import { Answers } from "./plugins/documents/answers.js";
import { StaffSessions } from "./sessions/staff-sessions.js";
import { dayOf, modelUse } from "./store/model-use.js";
import type { Endpoint } from "./types.js";

export function deskOf(endpoint: Endpoint) {
  const { store, ...parts } = internalsOf(endpoint).console;
  return {
    ...parts,
    signIns: new StaffSessions(store),
    journal: journalDesk(store, parts.mask, parts.closing),
    callBacklog: (queue: "needs_confirmation" | "unknown") => callBacklog(store.db, queue),
    modelUse: (since: number) => modelUse(store.db, dayOf(since), dayOf(Date.now())),
    inbox: new InboxDesk(store),
    conversations: new ConversationDesk({ ...parts, store }),
    answers: new Answers(store),
    webhooks: new WebhookDesk(store, parts.receivers),
  };
}

export type Desk = ReturnType<typeof deskOf>;
