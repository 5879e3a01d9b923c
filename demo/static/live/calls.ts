// The live view: a card for each call of the conversation, and a journal's row for each that ends.
import type { CallRecord, ChatEvent, Gate, PageHandler } from "callgate";
import { byId } from "../dom.js";
import { lookupName } from "../show.js";
import { inEachLanguage } from "../text/language.js";
import { inline } from "../yaml.js";
import { Card } from "./card.js";
import { startJournal } from "./journal.js";
import { Trace } from "./trace.js";

export class Calls {
  readonly #node = byId("calls");
  readonly #addToJournal = startJournal(byId("journal"));
  readonly #gate: Gate;
  readonly #cards = new Map<string, Card>();
  /** The latest answer to each look-up, as it is shown. */
  readonly #records = new Map<string, string>();

  constructor(gate: Gate) {
    this.#gate = gate;
    inEachLanguage(() => this.#cards.forEach((card) => void card.draw(this.#records)));
  }

  clear(): void {
    this.#cards.clear();
    this.#node.replaceChildren();
  }

  onEvent(event: ChatEvent): void {
    if (event.type === "end" || event.type === "error") {
      // The client keeps no record of a call that the model never finished writing.
      for (const [key, { trace }] of this.#cards) {
        if (trace.isStreaming) {
          this.#change(key, () => Object.assign(trace, { status: "abandoned" }));
          this.#addToJournal(trace);
        }
      }
    } else if (event.type !== "text") {
      const key = event.type === "outcome" ? event.outcome.key : event.key;
      this.#change(key, (trace) => trace.onEvent(event));
    }
  }

  noteRecord(record: CallRecord): void {
    this.#change(record.key, (trace) => {
      trace.settle(record);
      trace.record = record;
      this.#addToJournal(trace);
    });
  }

  /** Wraps a handler to note what it returns, since the client's events have only the trimmed result. */
  observe(tool: string, handler: PageHandler): PageHandler {
    return async (args, context) => {
      const returned = await handler(args, context);
      const trace = this.#cards.get(context.callId)?.trace;
      if (trace) {
        trace.returned = returned;
      } else {
        this.#records.set(lookupName(tool, args), inline(returned, 2));
      }
      return returned;
    };
  }

  #change(key: string, change: (trace: Trace) => void): void {
    let card = this.#cards.get(key);
    if (!card) {
      card = new Card(new Trace(this.#gate));
      this.#cards.set(key, card);
      this.#node.append(card.node);
    }
    change(card.trace);
    card.draw(this.#records);
    this.#node.scrollTop = card.node.offsetTop;
  }
}
