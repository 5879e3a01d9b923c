// What the client stores about calls: the counts that limits and rules read, and the writes that
// were started but not seen to end, which must not run again.
import type { Usage, Verdict } from "../../core/types.js";
import type { Connection } from "../connection.js";
import { DAY_MS, MINUTE_MS } from "../limits.js";
import type { Job } from "./job.js";

type Counts = Record<string, number>;

/** What the ledger stores for one session. */
interface Stored {
  started: Counts;
  done: Counts;
  /** The key of each write that has not been seen to end, under "TOOL ARGUMENTS". */
  open: Record<string, string>;
}

/** A tool's name, and when it was started. These outlast the session. */
type Start = [string, number];

/** A tool may be named "constructor" or "__proto__". */
function countOf(counts: Counts, tool: string): number {
  return Object.hasOwn(counts, tool) ? (counts[tool] as number) : 0;
}

export class Ledger {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Completed calls by tool name. */
  calls(): Counts {
    return this.#read().done;
  }

  usage(tool: string): Usage {
    const since = (ms: number) => this.#starts(ms).filter(([name]) => name === tool).length;
    const session = countOf(this.#read().started, tool);
    return { session, minute: since(MINUTE_MS), day: since(DAY_MS) };
  }

  count(job: Job, stage: "started" | "done"): void {
    const { tool } = job.verdict;
    this.#edit(job, (stored) => {
      stored[stage] = { ...stored[stage], [tool]: countOf(stored[stage], tool) + 1 };
    });
    if (stage === "started") {
      this.#connection.storage.write("usage", [...this.#starts(DAY_MS), [tool, Date.now()]]);
    }
  }

  /** The key of an identical write whose end has not been seen. */
  async original({ tool, effect, arguments: text }: Verdict): Promise<string | undefined> {
    const { gate } = this.#connection.session;
    for (const [written, key] of effect === "read" ? [] : Object.entries(this.#read().open)) {
      const [name = "", ...rest] = written.split(" ");
      if ((await gate.identity(name, rest.join(" "))) === (await gate.identity(tool, text))) {
        return key;
      }
    }
    return undefined;
  }

  /** Records that a write has started, under its proposed arguments and its `edited` ones. */
  open(job: Job, edited?: string): void {
    const { tool, effect, arguments: text } = job.verdict;
    if (effect !== "read") {
      this.#edit(job, ({ open }) => {
        open[`${tool} ${text}`] = job.key;
        open[`${tool} ${edited ?? text}`] = job.key;
      });
    }
  }

  close(job: Job): void {
    this.#edit(job, (stored) => {
      stored.open = Object.fromEntries(
        Object.entries(stored.open).filter(([, key]) => key !== job.key),
      );
    });
  }

  #starts(withinMs: number): Start[] {
    const starts = this.#connection.storage.read<Start[]>("usage") ?? [];
    return starts.filter(([, time]) => time > Date.now() - withinMs);
  }

  #read(): Stored {
    return this.#connection.read<Stored>("ledger") ?? { started: {}, done: {}, open: {} };
  }

  #edit({ token }: Job, change: (stored: Stored) => void): void {
    if (token === this.#connection.session.token) {
      const stored = this.#read();
      change(stored);
      this.#connection.write("ledger", stored);
    }
  }
}
