// Tells the branches of an anyOf or oneOf apart, and names them for the visitor.
import { pointerTo } from "../../core/pointer.js";
import type { Wording } from "../../wording/tool.js";
import { onlyChoice, type Shape, type Shapes, type Union } from "./shape.js";

/** An untitled object is named by this many of its properties. */
const NAMING_PROPERTIES = 3;

/** A property that each branch fixes to a value of its own, as `kind` in `{ "kind": "pickup" }`. */
export interface Tag {
  name: string;
  title: unknown;
  /** Its JSON text in each branch. */
  texts: string[];
}

function tagOf({ branches }: Union, shapes: Shapes): Tag | undefined {
  if (branches.some((branch) => branch.unions.length > 0)) {
    return undefined;
  }
  for (const name of branches[0]?.properties.keys() ?? []) {
    const members = branches.map(({ properties }) => shapes.describe(properties.get(name) ?? []));
    const texts = members.flatMap((member) => onlyChoice(member) ?? []);
    if (new Set(texts).size === branches.length) {
      return { name, title: members[0]?.keywords.title, texts };
    }
  }
  return undefined;
}

/** The JSON text that the chosen branches give their tags, by property. */
export function chosenTags({ unions }: Shape, shapes: Shapes): Map<string, string> {
  const tags = new Map<string, string>();
  for (const union of unions) {
    const tag = tagOf(union, shapes);
    const text = tag?.texts[union.chosen];
    if (tag && text) {
      tags.set(tag.name, text);
    }
  }
  return tags;
}

/** The label of the list of branches, and of each. `pattern` is the union's JSON Pointer. */
export function nameBranches(
  union: Union,
  pattern: string,
  shapes: Shapes,
  wording: Wording,
): { label: string; names: string[] } {
  const { language } = wording;
  const tag = tagOf(union, shapes);
  const namesIn = ({ properties, required }: Shape) => [...required, ...properties.keys()];
  const labelOf = (name: string, title: unknown) =>
    wording.field(pointerTo(pattern, name), name, title);

  function byContent(branch: Shape): string | undefined {
    const labels = [...new Set(namesIn(branch))]
      .filter((name) => !union.branches.every((other) => namesIn(other).includes(name)))
      .slice(0, NAMING_PROPERTIES)
      .map((name) =>
        labelOf(name, shapes.describe(branch.properties.get(name) ?? []).keywords.title),
      );
    const kind = branch.choices ? "choice" : branch.kinds.find((each) => each !== "null");
    return (
      labels.join(", ") ||
      (language.find(`branch.${branch.keywords.format}`) ?? language.find(`branch.${kind}`))
    );
  }

  function nameOf(branch: Shape, index: number): string | undefined {
    const text = tag?.texts[index] ?? onlyChoice(branch);
    const value: string | undefined = text?.startsWith('"') ? JSON.parse(text) : text;
    const { title } = branch.keywords;
    return (
      (value && wording.choice(value)) ||
      (typeof title === "string" && (wording.choice(title) ?? title)) ||
      (text === "true" && language.say("card.yes")) ||
      (text === "false" && language.say("card.no")) ||
      value ||
      (branch.unions.length === 0 ? byContent(branch) : undefined)
    );
  }

  const names = union.branches.map(nameOf);
  return {
    label: tag ? labelOf(tag.name, tag.title) : language.say("card.branch"),
    names: names.map((name, index) =>
      name && names.indexOf(name) === names.lastIndexOf(name)
        ? name
        : language.say("card.numberedBranch", { number: index + 1 }),
    ),
  };
}
