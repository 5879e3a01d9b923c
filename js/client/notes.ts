// What a chat needs to know beyond the transcript: each call's receipt, the addresses that its
// result gave, and where staff handed the conversation back.
import type { Outcome, Preview } from "../core/types.js";
import { parseArguments } from "../core/verdict.js";
import { addressesIn, textsIn } from "./addresses.js";
import type { Job } from "./calls/job.js";
import type { Connection } from "./connection.js";
import { NOTED_CALLS } from "./limits.js";
import type { CallNote, Notes } from "./types.js";

/** A shorter `askVisitor` value is not looked for, since it could match by chance. */
const SHORTEST_ECHO = 4;

/** The preview less any line that repeats an `askVisitor` value, since receipts are stored. */
function withoutEchoes(preview: Preview, args: unknown, typed: readonly string[]): Preview {
  const values = typed
    .flatMap((name) => textsIn(Object(args)[name]))
    .filter((text) => text.length >= SHORTEST_ECHO);
  const isEcho = (text: string) =>
    values.some((value) => text.toLowerCase().includes(value.toLowerCase()));
  return { ...preview, lines: preview.lines.filter(({ value }) => !textsIn(value).some(isEcho)) };
}

export class Notebook {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  read(): Notes {
    return this.#connection.read<Notes>("notes") ?? { calls: {}, handedBack: [] };
  }

  /** Call it before the confirmation is sent, so that a reload cannot lose what was agreed to. */
  addConsent(job: Job, preview: Preview | undefined, confirmed: string): void {
    const tool = this.#connection.tool(job.verdict.tool);
    const { askVisitor: typed = [], audiences, title } = tool ?? {};
    const agreed = preview && withoutEchoes(preview, parseArguments(confirmed), typed);
    this.#add(job, { agreed, at: this.#now(), ...(audiences && { title }) });
  }

  addOutcome(job: Job, outcome: Outcome, exchange: number): void {
    const { result, display, view, edited, endedAt } = outcome;
    const asked = job.verdict.arguments;
    const links = addressesIn([result, display, view], [asked, parseArguments(asked), edited]);
    // A call that went on in the background may have ended long before the page heard of it.
    const at = endedAt ?? this.read().calls[job.key]?.at ?? this.#now();
    this.#add(job, { at, exchange, ...(links.length > 0 && { links }) });
  }

  addHandBack(position: number): void {
    const notes = this.read();
    this.#write({ ...notes, handedBack: [...notes.handedBack, position] });
  }

  /** Forgets all but these calls, when a new conversation starts. */
  keepOnly(keys: string[]): void {
    const calls = Object.entries(this.read().calls).filter(([key]) => keys.includes(key));
    this.#write({ calls: Object.fromEntries(calls), handedBack: [] });
  }

  /** The time by the endpoint's clock, since the visitor's may be wrong. */
  #now(): string {
    return new Date(Date.now() + (this.#connection.http?.clockOffsetMs ?? 0)).toISOString();
  }

  #add({ key, token }: Job, note: CallNote): void {
    if (token === this.#connection.session.token) {
      const notes = this.read();
      const calls = Object.entries({ ...notes.calls, [key]: { ...notes.calls[key], ...note } });
      this.#write({ ...notes, calls: Object.fromEntries(calls.slice(-NOTED_CALLS)) });
    }
  }

  #write(notes: Notes): void {
    this.#connection.write("notes", notes);
  }
}
