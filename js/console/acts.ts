// What staff do at the console is journaled in English, and shown in the reader's language.
import type { StaffAct } from "../server/journal/entry.js";
import type { JournalEntry } from "../server/journal/types.js";
import { en, type Wording } from "./wording/en.js";

type Act = keyof Wording["acts"];

export function actOf({ name }: { name: string }, act: Act): StaffAct {
  return { by: name, reason: en.acts[act] };
}

/** An act may be followed by a note, on a line of its own. */
export function reasonOf(words: Wording, entry: JournalEntry): string | undefined {
  const { event, reason, audience = "", problems = [] } = entry;
  if (reason && problems.some(({ code }) => code === "unknown_tool")) {
    return words.entry.outsideAudience(audience);
  }
  const [heading = "", ...note] = reason?.split("\n") ?? [];
  const act = (Object.keys(en.acts) as Act[]).find((name) => en.acts[name] === heading);
  return event === "staff" && act ? [words.acts[act], ...note].join("\n") : reason;
}
