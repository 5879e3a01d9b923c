// Lays out a call's arguments as fields: objects as groups, arrays as lists that can grow and shrink.

import { stringifyJson } from "../../core/json.js";
import type { Outline } from "../../core/outline.js";
import { pointerTo } from "../../core/pointer.js";
import type { Choices } from "../../core/types.js";
import type { Wording } from "../../wording/tool.js";
import { appendAll, type Child, element } from "../dom.js";
import { MAX_FIELD_DEPTH, MAX_FIELDS } from "../limits.js";
import { createControl, jsonControl } from "./controls.js";
import { type Field, fixedField, type Place, settledField, valueField } from "./field.js";
import { Groups } from "./groups.js";
import { type Offers, offerField } from "./offers.js";
import { type Piece, readPiece } from "./piece.js";
import { containerKind, isForbidden, itemSchemas, onlyChoice, plainText, Shapes } from "./shape.js";
import type * as Unions from "./union.js";

/** Up to this many empty optional fields stay in view; more are folded away. */
const MAX_UNFOLDED = 2;

export interface BuilderOptions {
  outline: Outline;
  /** Needed only if the outline `hasUnion`. */
  unions: typeof Unions | undefined;
  askVisitor: readonly string[];
  choices: Choices;
  /** The choices that the call was proposed with. */
  firstChoices: Choices;
  /**
   * Given when the card has a preview. The form is then folded away, but for the fields that must
   * be answered.
   */
  fold: { isOpen: boolean } | undefined;
  wording: Wording;
  /** Called when a field is added or removed, which raises no `input` event. */
  onChange(): void;
}

export class FormBuilder {
  readonly #options: BuilderOptions;
  readonly #shapes = new Shapes();
  readonly #groups: Groups;
  #fieldCount = 0;
  /** The choices of each check, newest first. */
  readonly #choices: Choices[];
  /** For each member's element, the function that redraws it if its choices have changed. */
  readonly #refreshers = new Map<HTMLElement, () => void>();

  constructor(options: BuilderOptions) {
    this.#options = options;
    this.#groups = new Groups(options.wording.language, options.onChange);
    this.#choices = [options.choices, options.firstChoices];
  }

  build(value: Piece): Field {
    const { outline, wording } = this.#options;
    return this.#field({
      name: "",
      pattern: "",
      depth: 0,
      label: wording.language.say("card.value"),
      schemas: [outline],
      shape: this.#shapes.describe([outline], value),
      value,
      role: "required",
      isPrivate: false,
    });
  }

  /** Takes the choices that an edit has led to. Other fields are left alone, with their focus. */
  offer(choices: Choices): void {
    this.#choices.unshift(choices);
    for (const [slot, refresh] of [...this.#refreshers]) {
      slot.isConnected ? refresh() : this.#refreshers.delete(slot);
    }
  }

  /** A list's choices are for its items, whether they are given for it or for each item. */
  #offersAt({ pattern }: Place, choices = this.#choices[0]): Offers | undefined {
    return choices?.[pattern] ?? choices?.[`${pattern}/*`];
  }

  #field(place: Place): Field {
    const field = this.#editable(place);
    return isFixed(place) ? fixedField(field) : field;
  }

  #editable(place: Place): Field {
    const { wording, unions } = this.#options;
    const { language } = wording;
    const { shape, value, depth, role, isBranch } = place;
    const kind = containerKind(shape, value);
    this.#fieldCount++;

    const offers = isFixed(place) ? undefined : this.#offersAt(place);
    if (offers) {
      const isList = kind === "array" && !offers.some((offer) => Array.isArray(offer.value));
      const earlier = this.#choices.flatMap((choices) => this.#offersAt(place, choices) ?? []);
      return offerField(place, { offers, earlier, isList }, wording);
    }

    // A value that is too large is shown as JSON text. At the top level only direct members count,
    // so that one large member does not take the whole form with it.
    const size = (depth === 0 ? value?.children.size : value?.size) ?? 0;
    if (kind && (depth > MAX_FIELD_DEPTH || (value && this.#fieldCount + size > MAX_FIELDS))) {
      return valueField(place, jsonControl(value), language);
    }
    if (unions && shape.unions.length > 0 && !isBranch) {
      return this.#union(place, unions);
    }
    if (kind) {
      return kind === "object" ? this.#object(place) : this.#list(place);
    }
    if (isBranch && value && onlyChoice(shape) === plainText(value)) {
      return settledField(place);
    }
    const required = role !== "optional";
    return valueField(place, createControl({ ...place, required, wording }), language);
  }

  #union(place: Place, { unionField }: typeof Unions): Field {
    const { wording, onChange } = this.#options;
    let drawn = 0;
    const draw = (branch: Place) => {
      // The fields of the previous branch are gone, so they stop counting towards MAX_FIELDS.
      this.#fieldCount -= drawn;
      const before = this.#fieldCount;
      const field = this.#field(branch);
      drawn = this.#fieldCount - before;
      return field;
    };
    return unionField(place, { shapes: this.#shapes, wording, draw, onChange });
  }

  #object(place: Place): Field {
    const { shape, value } = place;
    const given = value?.children ?? new Map<string, Piece>();
    const members = new Map<string, Field>();
    const places = [...new Set([...shape.properties.keys(), ...given.keys(), ...shape.required])]
      .filter((name) => given.has(name) || !isForbidden(shape.properties.get(name)))
      .map((name) => this.#memberPlace(place, name))
      .filter((member) => member.value || !isFixed(member));

    const tags = this.#options.unions?.chosenTags(shape, this.#shapes);
    // The list of branches already shows such a member, so it gets no input.
    const isSettled = ({ name, value, role }: Place) =>
      tags?.has(name) && (value ? plainText(value) === tags.get(name) : role === "optional");
    const isEmptyOptional = (member: Place) =>
      !isSettled(member) &&
      member.role === "optional" &&
      !member.value &&
      !member.isPrivate &&
      !this.#offersAt(member) &&
      !shape.alternatives.includes(member.name);
    const empty = places.filter(isEmptyOptional);
    const draw = (member: Place) => {
      if (!isSettled(member)) {
        return this.#member(member, members);
      }
      const field = settledField(member);
      members.set(member.name, field);
      return field.node;
    };

    const fold = place.depth === 0 ? this.#options.fold : undefined;
    const lacksAlternative = !shape.alternatives.some((name) => given.has(name));
    const isAsked = (member: Place) =>
      member.isPrivate ||
      isSettled(member) ||
      (!member.value && member.role === "required") ||
      (lacksAlternative && shape.alternatives.includes(member.name)) ||
      (!isFixed(member) && this.#offersAt(member));
    const folded = places.filter((member) =>
      fold ? !isAsked(member) : empty.length > MAX_UNFOLDED && empty.includes(member),
    );

    const content: Child[] = places.filter((member) => !folded.includes(member)).map(draw);
    if (folded.length > 0) {
      const change = folded.every(isFixed) ? "card.value" : "card.change";
      const caption = this.#options.wording.language.say(fold ? change : "card.more");
      const details = element("details", { open: fold?.isOpen }, element("summary", {}, caption));
      content.push(appendAll(details, folded.map(draw)));
    }

    return this.#groups.group(place, content, {
      children: () => members,
      write(texts) {
        // Members keep the model's order, followed by any that the visitor added.
        const names = [...new Set([...given.keys(), ...texts.keys()])].filter((name) =>
          texts.has(name),
        );
        return `{${names.map((name) => `${JSON.stringify(name)}:${texts.get(name)}`).join(",")}}`;
      },
    });
  }

  #memberPlace(parent: Place, name: string): Place {
    const { askVisitor, wording } = this.#options;
    const declared = parent.shape.properties.get(name);
    const schemas = declared ?? parent.shape.schemas.flatMap(({ others }) => others);
    const value = parent.value?.children.get(name);
    const shape = this.#shapes.describe(schemas, value);
    const pattern = pointerTo(parent.pattern, name);
    const isRequired = parent.shape.required.has(name);
    const unrequiredRole = declared ? "optional" : "extra";
    return {
      name,
      pattern,
      depth: parent.depth + 1,
      // An undeclared name is the model's own text, and is sent too: it is shown as it is.
      label:
        declared || isRequired ? wording.field(pattern, name, shape.keywords.title) : name || '""',
      schemas,
      shape,
      value,
      role: isRequired ? "required" : unrequiredRole,
      isPrivate: parent.isPrivate || (parent.depth === 0 && askVisitor.includes(name)),
    };
  }

  /** Draws one member, and keeps `members` in step as the visitor adds or removes it. */
  #member(place: Place, members: Map<string, Field>): HTMLElement {
    const slot = element("div", { class: "slot" });
    const isContainer = isGroup(place);
    const isNull = place.value?.kind === "null";
    const isRequired = place.role === "required";
    const mayBeEmpty = !isRequired || place.shape.kinds.includes("null");
    const isRemovable = !isFixed(place) && (place.role === "extra" || (isContainer && mayBeEmpty));

    const show = (field: Field, ...extras: Node[]) => {
      members.set(place.name, field);
      slot.replaceChildren(field.node, ...extras);
      return field;
    };
    const fill = (value: Piece | undefined) => {
      const field = this.#field({ ...place, value });
      return isRemovable
        ? show(
            field,
            this.#groups.removeButton(place, () => leave(isRequired ? "null" : undefined).focus()),
          )
        : show(field);
    };
    const leave = (text: string | undefined): Field =>
      show(
        this.#groups.absent(place, text, () =>
          fill(isContainer && isNull ? undefined : place.value).focus(),
        ),
      );

    // Absent groups open on demand, which is also what keeps a recursive schema finite.
    const isClosed = place.role === "optional" || isNull || this.#fieldCount > MAX_FIELDS;
    if (isContainer && (!place.value || isNull) && isClosed && !this.#offersAt(place)) {
      leave(place.value?.text);
    } else {
      fill(place.value);
    }

    const offered = () => stringifyJson(this.#offersAt(place) ?? null);
    let drawn = offered();
    this.#refreshers.set(slot, () => {
      if (drawn !== offered()) {
        drawn = offered();
        const hadFocus = slot.matches(":focus-within");
        const text = members.get(place.name)?.read();
        const field = fill(text === undefined ? undefined : readPiece(text));
        if (hadFocus) {
          field.focus();
        }
      }
    });
    return slot;
  }

  #list(place: Place): Field {
    const { language } = this.#options.wording;
    const items = new Set<Field>();
    const list = element("div", { class: "items" });
    let made = 0;

    const addItem = (value: Piece | undefined) => {
      const schemas = itemSchemas(place.shape, items.size);
      const item: Place = {
        ...place,
        pattern: `${place.pattern}/*`,
        depth: place.depth + 1,
        label: language.say("card.item", { number: ++made }),
        schemas,
        shape: this.#shapes.describe(schemas, value),
        value,
        role: "item",
        isBranch: false,
      };
      const field = this.#field(item);
      const remover = this.#groups.removeButton(item, () => {
        items.delete(field);
        slot.remove();
        adder.focus();
      });
      const slot = list.appendChild(element("div", { class: "slot item" }, field.node, remover));
      items.add(field);
      return field;
    };
    const adder = this.#groups.addButton(place.label, language.say("card.add"), () =>
      addItem(undefined).focus(),
    );

    for (const value of place.value?.children.values() ?? []) {
      addItem(value);
    }
    return this.#groups.group(place, [list, adder], {
      children: () => new Map([...items].map((item, index) => [String(index), item])),
      write: (texts) => `[${[...texts.values()].join(",")}]`,
    });
  }
}

function isFixed({ shape }: Place): boolean {
  return shape.keywords.readOnly === true;
}

/** Whether it is drawn as a group, which can be left out or put in as a whole. */
function isGroup({ shape, value }: Place): boolean {
  return shape.unions.length > 0 || containerKind(shape, value) !== undefined;
}
