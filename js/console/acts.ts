// What staff do at the console is journaled in English, and shown in the reader's language.
import { staffEntry } from "../server/journal/entry.js";
import type { JournalEntry } from "../server/journal/types.js";
import type { Draft } from "../server/store/chain.js";
import { en, type Wording } from "./wording/en.js";

type Act = keyof Wording["acts"];

export function actEntry(by: string, act: Act, callId?: string): Draft {
  return staffEntry({ by, reason: en.acts[act], callId });
}

export function reasonOf(words: Wording, { event, reason }: JournalEntry): string | undefined {
  const act = (Object.keys(en.acts) as Act[]).find((name) => en.acts[name] === reason);
  return event === "staff" && act ? words.acts[act] : reason;
}
