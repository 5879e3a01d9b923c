// Connects the scenarios, the chat and the live view.
import { type ChatEvent, createGate, type PageHandler } from "callgate";
import type { CallgateChat } from "callgate/widget";
import { scriptedModel } from "../../model/scripted.js";
import { button, byId, element } from "../dom.js";
import { inEachLanguage, language, words } from "../text/language.js";
import { Calls } from "./calls.js";
import { startJournal } from "./journal.js";
import { demoScript, SCENARIOS, type Scenario } from "./scenarios.js";
import { handlers, labels, manifest, showProduct } from "./shop.js";

/** Slow enough for a call to be watched as it is written. */
const PIECE_MS = 60;

const chat = byId<CallgateChat>("chat");

/** The client hands over only the trimmed result, so the whole one is noted on its way there. */
function observed(handler: PageHandler, calls: Calls): PageHandler {
  return async (args, context) => {
    const value = await handler(args, context);
    calls.noteReturned(context.callId, value);
    return value;
  };
}

function connectChat(calls: Calls): void {
  const addToJournal = startJournal(byId("journal"));
  chat.labels = labels;
  chat.handlers = Object.fromEntries(
    Object.entries(handlers).map(([name, handler]) => [name, observed(handler, calls)]),
  );
  chat.options = {
    manifest,
    model: scriptedModel(demoScript, { delayMs: PIECE_MS }),
    storage: false,
    onRecord(record) {
      calls.noteRecord(record);
      addToJournal(record);
    },
  };
  chat.addEventListener("callgate-event", (event) => {
    calls.hear((event as CustomEvent<ChatEvent>).detail);
  });
  inEachLanguage(() => {
    const { suggestions, ...texts } = words.chat;
    chat.suggestions = suggestions;
    for (const [name, text] of Object.entries({ ...texts, lang: language })) {
      chat.setAttribute(name, text);
    }
  });
}

function offerScenarios(calls: Calls): void {
  const buttons = new Map(SCENARIOS.map((name) => [name, button(() => play(name))]));
  let current: Scenario | undefined;
  /** Stands for the latest click until its scenario has ended. */
  let playing: object | undefined;

  function draw(): void {
    for (const [name, node] of buttons) {
      const { title, hint } = words.scenarios[name];
      node.dataset.scenario = name;
      node.ariaCurrent = String(name === current);
      node.replaceChildren(element("b", "", title), " ", element("span", "", hint));
    }
    byId("lesson").textContent = current ? words.scenarios[current].lesson : words.inBrief;
  }

  async function play(name: Scenario): Promise<void> {
    const click = {};
    playing = click;
    current = name;
    draw();
    const isTall = byId("live").offsetHeight > innerHeight;
    byId("live").scrollIntoView({ block: isTall ? "start" : "nearest" });
    await chat.reset();
    if (playing === click) {
      calls.clear();
      showProduct();
      await chat.send(words.scenarios[name].prompt);
    }
    playing = playing === click ? undefined : playing;
  }

  // The lesson is not about what the visitor goes on to ask by themselves.
  chat.addEventListener("callgate-event", (event) => {
    if (!playing && (event as CustomEvent<ChatEvent>).detail.type === "call_start") {
      current = undefined;
      draw();
    }
  });
  byId("scenarios").append(...[...buttons.values()].map((node) => element("li", "", node)));
  inEachLanguage(draw);
}

export async function startLive(): Promise<void> {
  const calls = new Calls(byId("calls"), await createGate(manifest));
  connectChat(calls);
  // Only now, because a chat that was used before a reload starts as soon as it is defined.
  await import("callgate/widget");
  offerScenarios(calls);
}
