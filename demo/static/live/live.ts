// Connects the scenarios, the chat and the live view.
import { type ChatEvent, createGate, type Gate } from "callgate";
import "callgate/widget";
import { scriptedModel } from "../../model/scripted.js";
import { CUSTOMER } from "../../shop/orders.js";
import { button, byId, element } from "../dom.js";
import { inEachLanguage, language, words } from "../text/language.js";
import { Calls } from "./calls.js";
import { showPolicy } from "./policy.js";
import { demoScript, PLANS, SCENARIOS, type Scenario } from "./scenarios.js";
import { drawShelf, handlers, labels, manifest } from "./shop.js";

/** Slow enough for a call to be watched as it is written. */
const PIECE_MS = 60;

const buttons = new Map<Scenario, HTMLButtonElement>();

/** The scenario whose lesson is on show. */
let current: Scenario | undefined;
/** Set while a scenario plays. Starting another replaces it, which cancels the first. */
let playing: { mayScroll: boolean } | undefined;

/** Puts a new chat in the page. It has a client of its own, so no limit carries over to it. */
function replaceChat(calls: Calls): HTMLElementTagNameMap["callgate-chat"] {
  const chat = document.createElement("callgate-chat");
  for (const { name, value } of byId("chat").attributes) {
    chat.setAttribute(name, value);
  }
  chat.toggleAttribute("inline", true);
  chat.toggleAttribute("no-webmcp", true);
  chat.labels = labels;
  chat.handlers = Object.fromEntries(
    Object.entries(handlers).map(([tool, handler]) => [tool, calls.observe(tool, handler)]),
  );
  chat.options = {
    manifest,
    audience: "member",
    user: { id: CUSTOMER },
    model: scriptedModel(demoScript, { delayMs: PIECE_MS }),
    storage: false,
    onRecord: (record) => calls.noteRecord(record),
  };
  byId("chat").replaceWith(chat);
  return chat;
}

function draw(): void {
  for (const [name, node] of buttons) {
    const { title, hint } = words.scenarios[name];
    Object.assign(node, { title: hint, ariaCurrent: String(name === current) });
    node.replaceChildren(element("b", "", title), " ", element("span", "", hint));
  }
  byId("lesson").textContent = current ? words.scenarios[current].lesson : words.ownMessage;
  const { suggestions, ...texts } = words.chat;
  const attributes = { ...texts, lang: language, suggestions: JSON.stringify(suggestions) };
  for (const [name, text] of Object.entries(attributes)) {
    byId("chat").setAttribute(name, text);
  }
  drawShelf();
}

async function play(gate: Gate, calls: Calls, name: Scenario, mayScroll: boolean): Promise<void> {
  const start = { mayScroll };
  playing = start;
  current = name;
  draw();
  showPolicy(gate, PLANS[name].policy);
  // Whatever was under way ends first, so that the journal has it.
  await document.querySelector("callgate-chat")?.reset();
  if (playing !== start) {
    return;
  }
  const chat = replaceChat(calls);
  calls.clear();
  drawShelf({ shown: "", isSale: name === "price", cancelled: "" });
  if (mayScroll) {
    const isTall = byId("live").offsetHeight > innerHeight;
    // A smooth scroll could outlast the first outcome, and carry it out of view.
    const block = isTall ? "start" : "nearest";
    byId(isTall ? "shop" : "live").scrollIntoView({ block, behavior: "instant" });
  }
  await chat.send(words.scenarios[name].prompt);
  playing = playing === start ? undefined : playing;
}

function follow(gate: Gate, event: ChatEvent): void {
  if (event.type === "call_start" && !playing) {
    // The visitor has written a message of their own, which the lesson is not about.
    current = undefined;
    draw();
    showPolicy(gate, [event.name]);
  } else if (event.type === "outcome" && event.outcome.status === "needs_confirmation") {
    // While the card is open, the sale ends, or another tab has the same order refunded.
    drawShelf({ isSale: false, cancelled: current === "twice" ? "1043" : "" });
  } else if (event.type === "outcome" && playing?.mayScroll) {
    byId("calls").lastElementChild?.scrollIntoView({ block: "nearest" });
  }
}

export async function startLive(): Promise<void> {
  const gate = await createGate(manifest);
  const calls = new Calls(gate);
  byId("shop").addEventListener("callgate-event", (event) => {
    const { detail } = event as CustomEvent<ChatEvent>;
    calls.onEvent(detail);
    follow(gate, detail);
  });
  for (const name of SCENARIOS) {
    const node = button(() => play(gate, calls, name, true));
    node.dataset.scenario = name;
    buttons.set(name, node);
    byId("scenarios").append(element("li", "", node));
  }
  inEachLanguage(draw);
  play(gate, calls, "record", false);
}
