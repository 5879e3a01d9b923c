// What the client must remember to do for page tools what the server does for its own: counts for
// limits and rules, and the writes whose end it has not seen.
import type { Usage, Verdict } from "../../core/types.js";
import { DAY_MS, MINUTE_MS } from "../limits.js";
import type { Link } from "../link.js";
import type { Job } from "./job.js";

type Counts = Record<string, number>;

/** What the ledger stores for one session. */
interface Kept {
  started: Counts;
  done: Counts;
  /** Each job's key, under its tool's name, a space and its arguments. */
  open: Record<string, string>;
}

/** A tool's name, and when it was started. These outlast the session. */
type Start = [string, number];

/** A tool may be named "constructor" or "__proto__". */
function countOf(counts: Counts, tool: string): number {
  return Object.hasOwn(counts, tool) ? (counts[tool] as number) : 0;
}

export class Ledger {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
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
    this.#edit(job, (kept) => {
      kept[stage] = { ...kept[stage], [tool]: countOf(kept[stage], tool) + 1 };
    });
    if (stage === "started") {
      this.#link.storage.write("usage", [...this.#starts(DAY_MS), [tool, Date.now()]]);
    }
  }

  /** The key of an identical write whose end has not been seen. */
  async original({ tool, effect, arguments: text }: Verdict): Promise<string | undefined> {
    const { gate } = this.#link.session;
    for (const [written, key] of effect === "read" ? [] : Object.entries(this.#read().open)) {
      const [name = "", ...rest] = written.split(" ");
      if ((await gate.identity(name, rest.join(" "))) === (await gate.identity(tool, text))) {
        return key;
      }
    }
    return undefined;
  }

  /** A write is known both as it was proposed and as it was `edited`. */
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
    this.#edit(job, (kept) => {
      kept.open = Object.fromEntries(
        Object.entries(kept.open).filter(([, key]) => key !== job.key),
      );
    });
  }

  #starts(withinMs: number): Start[] {
    const starts = this.#link.storage.read<Start[]>("usage") ?? [];
    return starts.filter(([, time]) => time > Date.now() - withinMs);
  }

  #read(): Kept {
    const { storage, session } = this.#link;
    return storage.read<Kept>("ledger", session.token) ?? { started: {}, done: {}, open: {} };
  }

  #edit({ token }: Job, change: (kept: Kept) => void): void {
    if (token === this.#link.session.token) {
      const kept = this.#read();
      change(kept);
      this.#link.storage.write("ledger", kept, token);
    }
  }
}
