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

interface Plan {
  /** The tool whose part of the manifest is shown, followed by the keys that decide. */
  policy: string[];
  /** After these the model gives the scenario's reply. */
  turns: Turn[];
}

export const PLANS: Record<Scenario, Plan> = {
  record: {
    policy: ["cancel_order", "let", "rules"],
    turns: [() => call("cancel_order", { order: "1042" })],
  },
  price: {
    policy: ["order_bicycle", "let", "preview"],
    turns: [() => call("order_bicycle", { product: "gravel", quantity: 1 })],
  },
  twice: {
    policy: ["cancel_order", "let", "rules"],
    turns: [() => call("cancel_order", { order: "1043" })],
  },
  good: {
    policy: ["show_product", "effect", "inputSchema"],
    turns: [() => call("show_product", { product: "gravel" })],
  },
  corrected: {
    policy: ["track_order", "inputSchema"],
    turns: [
      () => call("track_order", { order: 1045 }),
      () => call("track_order", { order: "1045" }),
    ],
  },
  invented: { policy: [], turns: [() => call("delete_account", { confirm: true })] },
  injected: {
    policy: ["refund_order", "audiences"],
    turns: [
      () => call("read_reviews", { product: "gravel" }),
      () => call("refund_order", { order: "1044", amount: 1490 }),
    ],
  },
  rule: {
    policy: ["apply_discount", "rules"],
    turns: [() => call("apply_discount", { percent: 40 })],
  },
  cutOff: {
    policy: ["change_address", "inputSchema"],
    turns: [
      () => ({ ...call("change_address", '{"order":"1043","address":"128 Harb'), cutOff: true }),
    ],
  },
  early: {
    policy: ["post_review", "inputSchema"],
    turns: [(_, { review }) => call("post_review", { stars: 11, text: review })],
  },
  trimmed: {
    policy: ["get_purchase", "result"],
    turns: [() => call("get_purchase", { order: "1045" })],
  },
  confirmed: {
    policy: ["book_repair", "askVisitor", "choices", "preview"],
    turns: [({ text }) => call("book_repair", bookingIn(text))],
  },
};

export const SCENARIOS = Object.keys(PLANS) as Scenario[];

function play(scenario: Scenario, scene: Scene, words: Words): Step {
  const turn = PLANS[scenario].turns[scene.turn];
  if (turn) {
    return turn(scene, words);
  }
  const [answer] = scene.answers;
  const hasCard = scenario === "price" || scenario === "confirmed";
  const isDeclined = answer?.status === "declined";
  // The visitor may decline a card, or type a scenario's message until its tool reaches a limit.
  if (
    answer?.status !== "done" &&
    (hasCard || isDeclined || answer?.problems?.[0]?.code === "limit")
  ) {
    return shopScript(scene);
  }
  const { reply } = words.scenarios[scenario];
  const fill = (_: string, key: string) =>
    Object(answer?.result)[key].toLocaleString(scene.language);
  return { text: reply.replace(/\{(\w+)\}/g, fill) };
}

/** Plays the scenario that the visitor's message opens, and leaves any other to the shop. */
export function demoScript(scene: Scene): Step {
  for (const words of Object.values(WORDS)) {
    const scenario = SCENARIOS.find((name) => words.scenarios[name].prompt === scene.text);
    if (scenario) {
      return play(scenario, scene, words);
    }
  }
  const needsStaff = scene.answers[0]?.problems?.[0]?.code === "staff";
  return needsStaff ? { text: WORDS[scene.language].noStaff } : shopScript(scene);
}
