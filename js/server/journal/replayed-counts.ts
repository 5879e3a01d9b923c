// The counts that rules and limits read, rebuilt from the journal's entries, oldest first.

import { type Usage, usageOf, usageWindows } from "../calls/usage.js";
import { userBucket } from "../sessions/caller.js";
import type { CounterRow } from "../store/tables.js";
import { counterAt, plusOne } from "../store/windows.js";
import type { JournalEntry } from "./types.js";

/** The limit that refused this entry's call, or 0. The count was at least that, whatever the journal has. */
function reached({ problems = [] }: JournalEntry, key: "perMinute" | "perDay"): number {
  const limits = problems.filter(({ code }) => code === "limit");
  return Math.max(0, ...limits.map(({ expected }) => Object(expected)[key] ?? 0));
}

export class ReplayedCounts {
  readonly #counters = new Map<string, CounterRow>();
  /** Completed calls, by session and then by tool. */
  readonly #done = new Map<string | undefined, Map<string, number>>();

  /** Takes the server's entries only, since nothing counts a browser's report. */
  add(entry: JournalEntry): void {
    const { status, session, tool = "" } = entry;
    if (status === "running") {
      for (const counter of this.#countersOf(entry)) {
        this.#counters.set(counter.name, plusOne(counter));
      }
    } else if (status === "done") {
      const done = this.#done.get(session) ?? new Map<string, number>();
      this.#done.set(session, done.set(tool, (done.get(tool) ?? 0) + 1));
    }
  }

  calls({ session }: JournalEntry): Record<string, number> {
    return Object.fromEntries(this.#done.get(session) ?? []);
  }

  usage(entry: JournalEntry): Usage {
    const { session, minute, day } = usageOf(this.#countersOf(entry));
    return {
      session,
      minute: Math.max(minute, reached(entry, "perMinute")),
      day: Math.max(day, reached(entry, "perDay")),
    };
  }

  #countersOf({ session: sessionId = "", user, tool = "", at }: JournalEntry): CounterRow[] {
    // An anonymous caller's address is not journaled, so the session stands in for it.
    const bucket = user === undefined ? sessionId : userBucket(user);
    return usageWindows({ sessionId, bucket }, tool, Number.POSITIVE_INFINITY).map((window) =>
      counterAt(window, this.#counters.get(window.name), Date.parse(at)),
    );
  }
}
