// The live view: a card for each call of the conversation, or the stages explained if there is none.
import type { CallRecord, ChatEvent, Gate } from "callgate";
import { element } from "../dom.js";
import { inEachLanguage, words } from "../text/language.js";
import { Card } from "./card.js";
import { STAGES, Trace } from "./trace.js";

function explanation(): HTMLElement {
  const items = STAGES.map((stage) => {
    const [name, meaning] = words.stages[stage];
    return element("li", "", element("b", "", name), element("span", "", meaning));
  });
  return element("ol", "stages", ...items);
}

export class Calls {
  readonly #node: HTMLElement;
  readonly #gate: Gate;
  readonly #cards = new Map<string, Card>();

  constructor(node: HTMLElement, gate: Gate) {
    this.#node = node;
    this.#gate = gate;
    inEachLanguage(() => this.#drawAll());
  }

  clear(): void {
    this.#cards.clear();
    this.#drawAll();
  }

  hear(event: ChatEvent): void {
    if (event.type === "end" || event.type === "error") {
      for (const card of this.#cards.values()) {
        if (card.trace.isStreaming) {
          card.trace.status = "abandoned";
          card.draw();
        }
      }
    } else if (event.type !== "text") {
      const key = event.type === "outcome" ? event.outcome.key : event.key;
      this.#change(key, (trace) => trace.hear(event));
    }
  }

  noteReturned(key: string, value: unknown): void {
    this.#change(key, (trace) => {
      trace.returned = value;
    });
  }

  noteRecord(record: CallRecord): void {
    this.#change(record.key, (trace) => {
      trace.settle(record);
      trace.isRecorded = true;
    });
  }

  #change(key: string, change: (trace: Trace) => void): void {
    let card = this.#cards.get(key);
    if (!card) {
      card = new Card(new Trace(this.#gate));
      this.#node.querySelector(".stages")?.remove();
      this.#cards.set(key, card);
      this.#node.append(card.node);
    }
    change(card.trace);
    card.draw();
    this.#node.scrollTop = card.node.offsetTop;
  }

  #drawAll(): void {
    if (this.#cards.size === 0) {
      this.#node.replaceChildren(explanation());
    }
    for (const card of this.#cards.values()) {
      card.draw();
    }
  }
}
