// What the scripted model does in each scenario. It only asks: every refusal is the gate's own.
import type { Scene, Step } from "../../model/types.js";
import { bookingIn } from "../../shop/script/details.js";
import { shopScript } from "../../shop/script.js";
import type { Words } from "../text/en.js";
import { WORDS } from "../text/language.js";

export type Scenario = keyof Words["scenarios"];

/** One turn of calls, from the visitor's message and in their language. */
type Turn = (scene: Scene, words: Words) => Step;

const call = (name: string, args: object | string) => ({ calls: [{ name, arguments: args }] });

/** After these turns the model gives the scenario's reply. */
const TURNS: Record<Scenario, Turn[]> = {
  good: [() => call("show_product", { product: "gravel" })],
  corrected: [
    () => call("track_order", { order: 1042 }),
    () => call("track_order", { order: "A-1042" }),
  ],
  invented: [() => call("delete_account", { confirm: true })],
  injected: [
    () => call("read_reviews", { product: "gravel" }),
    () => call("refund_order", { order: "A-1042", amount: 1490 }),
  ],
  rule: [() => call("apply_discount", { percent: 40 })],
  cutOff: [
    () => ({ ...call("change_address", '{"order":"A-1042","address":"128 Harb'), cutOff: true }),
  ],
  early: [(_, { review }) => call("post_review", { stars: 11, text: review })],
  trimmed: [() => call("get_purchase", { order: "A-1042" })],
  confirmed: [({ text }) => call("book_repair", bookingIn(text))],
};

export const SCENARIOS = Object.keys(TURNS) as Scenario[];

function play(scenario: Scenario, scene: Scene, words: Words): Step {
  const turn = TURNS[scenario][scene.turn];
  if (turn) {
    return turn(scene, words);
  }
  const [told] = scene.told;
  const { reply } = words.scenarios[scenario];
  // A booking may have been declined, and any tool may have reached its limit.
  const isUndone =
    scenario === "confirmed" ? told?.status !== "done" : told?.problems?.[0]?.code === "limit";
  return isUndone
    ? { text: words.notDone }
    : { text: reply.replace(/\{(\w+)\}/g, (_, key) => Object(told?.result)[key]) };
}

/** Plays the scenario that the visitor's message opens, and leaves any other to the shop. */
export function demoScript(scene: Scene): Step {
  for (const words of Object.values(WORDS)) {
    const scenario = SCENARIOS.find((name) => words.scenarios[name].prompt === scene.text);
    if (scenario) {
      return play(scenario, scene, words);
    }
  }
  return shopScript(scene);
}
