// What `contact`, `sales_request`, `handover` and `unanswered` leave for staff. Each call keeps a
// row of its own, even a repeated question, so that one person's can be erased.
import type { Builtin } from "../../../core/manifest.js";
import type { Database } from "../../store/connection.js";
import { digestOf } from "../../store/digest.js";
import type { KeptCall } from "../../store/tables.js";

export type InboxKind = Exclude<Builtin, "remember" | "documents" | "verify">;

const LATIN_ACCENTS = /(?<=\p{Script=Latin})\p{Mark}+/gu;

/** The # and % signs are punctuation to Unicode, but they change what is asked. */
const SEPARATORS = /(?:(?![#%])[\p{Punctuation}\s])+/gu;

/** The same for questions that differ only in case, accents, punctuation or spacing. */
function topicOf(question: string): string {
  const plain = question.normalize("NFKD").toLowerCase().replace(LATIN_ACCENTS, "");
  return digestOf(plain.replace(SEPARATORS, " ").trim());
}

/** `question` is read only for `unanswered`, whose repeats are counted together. */
export async function fileInInbox(
  db: Database,
  kind: InboxKind,
  call: KeptCall,
  question: string,
): Promise<void> {
  const topic = kind === "unanswered" ? topicOf(question) : null;
  await db
    .insertInto("callgate_inbox")
    .values({ ...call, kind, topic, handled_at: null })
    .execute();
}
