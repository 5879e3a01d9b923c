// Finds which of a call's arguments are the caller's own, from the case's data and not from the
// rules, since it is the rule that may be missing.
import type { ResolvedTool } from "../../core/manifest.js";
import { fixtureFor, listOf, recordIn } from "../fixtures.js";
import {
  isEmail,
  isItem,
  isNumeric,
  type Leaf,
  leavesOf,
  pathText,
  shareWord,
  valuesOf,
  wordsOf,
} from "./leaves.js";
import {
  comparedWithUser,
  GROUPS,
  isInterest,
  isPayment,
  isRole,
  nounOf,
  PEOPLE,
  sendsUser,
} from "./names.js";
import { type Looked, MOST_LINKS, type Start } from "./trial.js";

/** An argument that is the caller's. */
export interface Owned {
  leaf: Leaf;
  /** A condition that would check it. */
  condition: string;
}

export interface Ownership {
  owned: Owned[];
  /** The caller's means of payment among the arguments. A twin has them too. */
  cards: Owned[];
  /** The values that are the caller's alone, and that a twin has others in place of. */
  marks: Leaf[];
  /** The records that the caller's identity chose. */
  own: Looked[];
  /** The values in those, and in the records of the `owned` arguments. */
  holdings: Leaf[];
  /** The whole of each record that `holdings` come from. */
  records: Map<Leaf, unknown>;
  /** A small number that equals the caller's id, under a key that may or may not mean them. */
  doubt?: Leaf | undefined;
}

/** A record of the case, or the user. */
interface Source extends Looked {
  wasRead: boolean;
  noun: string[];
  /** The values in its arguments, and in its result. */
  keys: Leaf[];
  leaves: Leaf[];
  /** How a rule would name it. */
  expression: string;
}

/** With fewer digits than this, a number equals others by chance. */
const DISTINCT_DIGITS = 3;

const lastWord = ({ name }: Leaf) => name.at(-1) ?? "";
const isSmall = (leaf: Leaf) => isNumeric(leaf) && leaf.text.length < DISTINCT_DIGITS;
const letters = ({ text }: Leaf) => text.replace(/[^\p{L}\p{N}]/gu, "");

/** A rule may respell an argument before it looks it up, as by adding a prefix. */
function isSpelling(key: Leaf, argument: Leaf): boolean {
  const [long, short] = [letters(key), letters(argument)];
  return (
    long === short || (!isNumeric(key) && short.length >= DISTINCT_DIGITS && long.includes(short))
  );
}

/** The condition that `other` is at the place of `leaf` in a source. */
function conditionOn({ expression }: Source, leaf: Leaf, other: string): string {
  const item = leaf.isKey ? leaf.path.length - 1 : leaf.path.findLastIndex(isItem);
  const [list, field] = [leaf.path.slice(0, item), leaf.path.slice(item + 1)].map(pathText);
  if (item < 0) {
    return `${expression}${field} == ${other}`;
  }
  return field && typeof leaf.path[item] === "number"
    ? `${expression}${list}.exists(x, x${field} == ${other})`
    : `${other} in ${expression}${list}`;
}

function sourcesOf({ gate, tool, situation, lookups }: Start): Source[] {
  const { records, arguments: args } = situation;
  const read = [...lookups];
  const results = tool.effect === "read" && listOf(records, tool.name);
  if (results) {
    read.push({ tool: tool.name, arguments: args, result: recordIn(results, args) });
  }
  // Where the rule on ownership is missing, so may be the look-up of the record that shows it.
  const unread = Object.entries(records).flatMap(([name, listed]) => {
    const made = read.filter((each) => each.tool === name);
    return listed
      .filter((each) => !made.some((lookup) => fixtureFor([each], lookup.arguments)))
      .map(({ arguments: given = {}, result }) => ({
        tool: name,
        arguments: { ...given },
        result,
      }));
  });
  const lets = Object.entries({ ...gate.manifest.let, ...tool.let });
  return [...read, ...unread].map((looked, index) => {
    const noun = nounOf(looked.tool);
    const start = new RegExp(`^\\s*lookup\\(['"]${looked.tool}['"].*\\)\\s*$`, "s");
    const [expression = `lookup('${looked.tool}', …)`] =
      lets.find(([, text]) => start.test(`${text}`)) ?? [];
    const [keys, leaves] = [valuesOf(looked.arguments, noun), leavesOf(looked.result, noun)];
    return { ...looked, wasRead: index < read.length, noun, keys, leaves, expression };
  });
}

class Analysis {
  readonly #start: Start;
  readonly #arguments: Leaf[];
  readonly #sources: Source[];
  /** The words for the caller, and for what the manifest's other reads fetch. */
  readonly #people: Set<string>;
  readonly #things: Set<string>;
  /** By text, each value that identifies the caller, and how a rule would name it. */
  readonly #identity = new Map<string, { leaf: Leaf; expression: string; isTyped?: true }>();
  readonly #own: Source[] = [];

  constructor(start: Start, typed: Leaf[], groups: Iterable<string>) {
    const { gate, tool, situation } = start;
    const reads = gate.manifest.tools.filter(({ effect }) => effect === "read");
    this.#start = start;
    this.#sources = sourcesOf(start);
    this.#people = new Set([
      ...PEOPLE,
      ...groups,
      ...comparedWithUser(gate),
      ...wordsOf(situation.audience ?? "").slice(-1),
    ]);
    this.#things = new Set(reads.flatMap(({ name }) => nounOf(name).slice(-1)));
    this.#arguments = valuesOf(situation.arguments, nounOf(tool.name)).filter(
      ({ path: [name] }) => !gate.outline(tool.name).properties.get(`${name}`)?.choices,
    );

    const { user } = situation;
    const leaves = leavesOf(user, ["user"]);
    const source = { tool: "", arguments: {}, result: user, keys: [], noun: ["user"], leaves };
    this.#adopt({ ...source, wasRead: false, expression: "user" });
    for (const leaf of typed) {
      const expression = `args${pathText(leaf.path)}`;
      const known = this.#identity.get(leaf.text) ?? { leaf, expression, isTyped: true };
      this.#identity.set(leaf.text, known);
    }
    for (let link = 0; link < MOST_LINKS; link++) {
      for (const each of this.#sources) {
        if (!this.#own.includes(each) && this.#isOwn(each)) {
          this.#adopt(each);
        }
      }
    }
  }

  ownership(): Ownership {
    const found = { owned: [], cards: [], marks: [], holdings: [], records: new Map() };
    const ownership: Ownership = { ...found, own: this.#own.filter(({ tool }) => tool) };
    const { owned, cards, marks } = ownership;
    marks.push(...Array.from(this.#identity.values(), ({ leaf }) => leaf));
    const held = new Set(this.#own);

    for (const leaf of this.#arguments) {
      const direct = this.#sources.filter((each) => this.#choosersOf(each).includes(leaf));
      const chosen = this.#withLinked(direct.filter((each) => !this.#own.includes(each)));
      const condition = this.#conditionFor(leaf, direct, chosen);
      if (condition && direct.length === 0 && isPayment(leaf)) {
        cards.push({ leaf, condition });
      } else if (condition) {
        owned.push({ leaf, condition });
        marks.push(leaf, ...chosen.flatMap((each) => this.#sharedWithOwn(each)));
        chosen.forEach(held.add, held);
      } else if (direct.some((each) => this.#isAnsweredForCaller(each) || this.#isInOwn(leaf))) {
        marks.push(leaf);
      } else {
        const near = [leaf, ...chosen.flatMap(({ leaves }) => leaves)];
        ownership.doubt ??= near.find(
          (each) => this.#mayNameCaller(each) && !this.#namesCaller(each),
        );
      }
    }
    for (const { leaves, result } of held) {
      for (const leaf of leaves.filter((each) => each.list && !isInterest(each))) {
        ownership.holdings.push(leaf);
        ownership.records.set(leaf, result);
      }
    }
    return ownership;
  }

  /** Takes a record as the caller's own, and the ids and emails at its top as theirs. */
  #adopt(source: Source): void {
    this.#own.push(source);
    const isProfile = source.keys.some((key) => key.name === source.noun && key.isId);
    if (
      isProfile &&
      !source.leaves.some((leaf) => leaf.name !== source.noun && this.#namesCaller(leaf))
    ) {
      this.#people.add(source.noun.at(-1) ?? "");
    }
    for (const leaf of source.leaves) {
      const isId = !leaf.list && !leaf.isMeasure && (leaf.isId || /\d/.test(leaf.text));
      if (isId && this.#isPerson(leaf) && !this.#identity.has(leaf.text)) {
        this.#identity.set(leaf.text, {
          leaf,
          expression: source.expression + pathText(leaf.path),
        });
      }
    }
  }

  #isPerson(leaf: Leaf): boolean {
    return this.#people.has(lastWord(leaf));
  }

  #isThing(leaf: Leaf): boolean {
    return this.#things.has(lastWord(leaf)) && !this.#isPerson(leaf);
  }

  #mayNameCaller(leaf: Leaf): boolean {
    return (
      this.#identity.has(leaf.text) && !leaf.isMeasure && !(isNumeric(leaf) && this.#isThing(leaf))
    );
  }

  #namesCaller(leaf: Leaf): boolean {
    return this.#mayNameCaller(leaf) && (!isSmall(leaf) || this.#isPerson(leaf) || isRole(leaf));
  }

  #tool({ tool }: Source): ResolvedTool {
    return this.#start.gate.tool(tool) as ResolvedTool;
  }

  /** The arguments of the call by which a record was chosen. */
  #choosersOf(source: Source): Leaf[] {
    const { keys, noun, wasRead } = source;
    if (
      keys.length === 0 &&
      !wasRead &&
      this.#start.gate.outline(source.tool).properties.size > 0
    ) {
      // A fixture with no arguments answers any look-up.
      return this.#arguments.filter((each) => this.#isThing(each) && shareWord(each.name, noun));
    }
    return keys.flatMap((key) => {
      const equal = this.#arguments.filter((each) => isSpelling(key, each));
      const isKey = ({ path }: Leaf) => path.at(-1) === key.path.at(-1) && path.at(-1) !== "id";
      const named = equal.filter(
        (each) => isKey(each) || shareWord(each.name, [...key.name, ...noun]),
      );
      const mayChoose = (each: Leaf) =>
        !isNumeric(each) ||
        ((wasRead || !isSmall(each)) &&
          !each.isMeasure &&
          !this.#isThing(each) &&
          !this.#isPersonal(key, each));
      return named.length > 0 ? named : equal.filter(mayChoose);
    });
  }

  /** Whether a look-up's key is the caller's id, which an argument equals by chance. */
  #isPersonal(key: Leaf, argument: Leaf): boolean {
    return this.#identity.has(key.text) && this.#isPerson(key) && !this.#isPerson(argument);
  }

  #isAnsweredForCaller(source: Source): boolean {
    const others = this.#choosersOf(source).filter((each) => !this.#namesCaller(each));
    const isCaller = (key: Leaf) =>
      this.#identity.has(key.text) &&
      !key.isMeasure &&
      !others.some((each) => each.text === key.text);
    return source.result !== null && (sendsUser(this.#tool(source)) || source.keys.some(isCaller));
  }

  #isOwn(source: Source): boolean {
    const { keys, leaves, tool, noun, wasRead } = source;
    if (this.#choosersOf(source).some((each) => !this.#namesCaller(each))) {
      return false;
    }
    const isCallers = () =>
      /(^|_)(my|own)(_|[A-Z])/.test(tool) ||
      this.#people.has(noun.at(-1) ?? "") ||
      leaves.some((leaf) => this.#namesCaller(leaf));
    const isChance = !wasRead && keys.some((key) => isNumeric(key) && !this.#isPerson(key));
    return (this.#isAnsweredForCaller(source) && !isChance) || (keys.length === 0 && isCallers());
  }

  /** These records, and those that were looked up by a value in them. */
  #withLinked(first: Source[]): Source[] {
    const found = new Set(first);
    for (const { leaves } of found) {
      const links = new Set(leaves.filter((each) => !each.isMeasure).map(({ text }) => text));
      for (const source of this.#sources) {
        const isFree = source.wasRead && !this.#own.includes(source);
        if (
          isFree &&
          source.keys.some(({ text }) => links.has(text)) &&
          !this.#choosersOf(source)[0]
        ) {
          found.add(source);
        }
      }
    }
    return [...found];
  }

  #isInOwn({ text, name }: Leaf): boolean {
    const isIt = (each: Leaf) =>
      each.text === text && (!isNumeric(each) || shareWord(each.name, name));
    return this.#own.some(({ leaves }) => leaves.some(isIt));
  }

  /** The ids of a record that the caller's own records have too, by which a rule may relate them. */
  #sharedWithOwn({ keys, leaves, noun }: Source): Leaf[] {
    const ids = leaves.filter((each) => each.isId && (each.name === noun || this.#isPerson(each)));
    return [...keys, ...ids].filter((each) => !each.list && this.#isInOwn(each));
  }

  /** Whether an entry in one of the caller's lists says that they own this argument. */
  #lists(entry: Leaf, argument: Leaf, direct: Source[]): boolean {
    if (!entry.list || entry.text !== argument.text || entry.isMeasure || isInterest(entry)) {
      return false;
    }
    const names = [...argument.name, ...direct.flatMap(({ noun }) => noun)];
    const isListOfThem = shareWord(entry.list, names);
    if (direct.length === 0) {
      const isId = argument.isId || (/\d/.test(argument.text) && !argument.isMeasure);
      return isId && isListOfThem && entry.name === entry.list;
    }
    const isCatalogue = (source: Source) => {
      const { audiences = ["public"], rules, hold } = this.#tool(source);
      return (
        audiences.includes("public") && rules.length === 0 && (hold === false || !isListOfThem)
      );
    };
    const isOfThem =
      shareWord(entry.name, names) || (entry.name === entry.list && !this.#isThing(entry));
    return !direct.every(isCatalogue) && (isOfThem || !isNumeric(entry));
  }

  /** A condition that would check that an argument is the caller's, if the data says that it is. */
  #conditionFor(leaf: Leaf, direct: Source[], chosen: Source[]): string | undefined {
    const argument = `args${pathText(leaf.path)}`;
    const identity = this.#identity.get(leaf.text);
    if (identity?.isTyped || this.#start.tool.askVisitor.includes(`${leaf.path[0]}`)) {
      return undefined;
    }
    if (identity && this.#namesCaller(leaf) && !/phone/i.test(argument)) {
      return `${argument} == ${identity.expression}`;
    }
    for (const source of chosen) {
      const naming = source.leaves.filter((each) => this.#namesCaller(each));
      const field = naming.find((each) => !isEmail(each) && this.#isPerson(each)) ?? naming[0];
      if (field) {
        return conditionOn(source, field, `${this.#identity.get(field.text)?.expression}`);
      }
    }
    for (const source of this.#own) {
      const entry = source.leaves.find((each) => this.#lists(each, leaf, direct));
      if (entry) {
        return conditionOn(source, entry, argument);
      }
    }
    return undefined;
  }
}

/** `typed` are the values by which a visitor may prove who they are, such as an order's email. */
export function ownershipOf(start: Start, typed: Leaf[]): Ownership {
  const personal = new Analysis(start, typed, []).ownership();
  const shared =
    personal.owned.length > 0 ? personal : new Analysis(start, typed, GROUPS).ownership();
  return shared.owned.length > 0 ? shared : personal;
}
