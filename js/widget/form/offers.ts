// A value that the owner's records offer choices for: a few as buttons, more as a list.
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Choices } from "../../core/types.js";
import { formatValue } from "../../wording/preview.js";
import type { Wording } from "../../wording/tool.js";
import { appendAll, element } from "../dom.js";
import { MAX_CHOICE_BUTTONS } from "../limits.js";
import { choiceLabel, createControl, unquoted } from "./controls.js";
import { captionOf, type Field, type Place, problemLine, setText, valueField } from "./field.js";
import { type Choice, plainText } from "./shape.js";

export type Offers = Choices[string];

const MOMENT = /^"\d{4}-\d\d-\d\dT.*(Z|[+-][\d:]{5})"$/i;

/** What a choice is compared by. Two spellings of one instant, at different offsets, are equal. */
function meaningOf(text: string): string | number {
  return (MOMENT.test(text) && Date.parse(JSON.parse(text))) || text;
}

function choiceOf({ value, label }: Offers[number], { language }: Wording): Choice {
  const text = stringifyJson(value);
  const reader = { language: language.requested };
  const moment = MOMENT.test(text) && formatValue(String(value), { type: "timestamp" }, reader);
  return { text, title: language.choose(label) ?? (moment || undefined) };
}

/** The items that the list came with keep their order, since another list may go with it. */
function inHeldOrder(texts: string[], held: string[]): string[] {
  const added = [...texts];
  const kept = held.filter((text) => added.includes(text) && added.splice(added.indexOf(text), 1));
  return [...kept, ...added];
}

/**
 * With `isList` the choices are for a list's items, and any number of them can be ticked. `earlier`
 * has the offers of earlier checks, which label a value that is no longer on offer.
 */
export function offerField(
  place: Place,
  { offers, earlier, isList }: { offers: Offers; earlier: Offers; isList: boolean },
  wording: Wording,
): Field {
  const { value, name, role, depth } = place;
  const { language } = wording;
  const items = isList ? [...(value?.children.values() ?? [])] : value ? [value] : [];
  const held = items.map(plainText);
  const offered = offers.map((offer) => choiceOf(offer, wording));
  for (const choice of offered) {
    choice.text = held.find((text) => meaningOf(text) === meaningOf(choice.text)) ?? choice.text;
  }

  // A value that is not on offer is still shown, since it is what would be sent.
  const unoffered = [...held];
  const ticked = offered.map(({ text }) => {
    const index = unoffered.indexOf(text);
    return index >= 0 && unoffered.splice(index, 1).length > 0;
  });
  const gone = unoffered.map((text) => {
    const offer = earlier.find((each) => meaningOf(stringifyJson(each.value)) === meaningOf(text));
    return choiceOf({ value: parseJson(text), label: offer?.label }, wording);
  });

  // Radio buttons are grouped by name, which is only unique at the top.
  if (!isList && (offered.length > MAX_CHOICE_BUTTONS || depth > 1)) {
    const shape = { ...place.shape, choices: [...gone, ...offered] };
    const required = role !== "optional";
    return valueField(place, createControl({ ...place, shape, required, wording }), language);
  }

  const choices = [...offered, ...gone];
  if (!isList && role === "optional") {
    choices.push({ text: "", title: language.say("card.unset") });
  }

  const problem = problemLine();
  const inputs = choices.map((choice, index) =>
    element("input", {
      type: isList ? "checkbox" : "radio",
      name,
      value: unquoted(choice),
      checked: ticked[index] ?? (choice.text !== "" || !value),
    }),
  );
  const buttons = choices.map((choice, index) =>
    element(
      "label",
      { part: "choice" },
      inputs[index],
      element("bdi", {}, choiceLabel(choice, wording)),
    ),
  );
  const node = element(
    "fieldset",
    { class: "choices", part: "field", "aria-describedby": problem.id },
    element("legend", { part: "label" }, ...captionOf(place, language)),
    appendAll(element("div"), buttons),
    choices.length === 0 && element("small", {}, language.say("card.noChoice")),
    problem,
  );

  let isEdited = false;
  node.addEventListener("input", () => {
    isEdited = true;
  });
  return {
    place,
    node,
    read() {
      if (!isEdited) {
        return value?.text;
      }
      const texts = choices.filter((_, index) => inputs[index]?.checked).map(({ text }) => text);
      return isList ? `[${inHeldOrder(texts, held).join(",")}]` : texts[0] || undefined;
    },
    children: () => new Map(),
    showProblem: (text) => setText(problem, text),
    focus: () => (inputs.find((input) => input.checked) ?? inputs[0])?.focus(),
    isUnvisited: () => !value && !isEdited,
  };
}
