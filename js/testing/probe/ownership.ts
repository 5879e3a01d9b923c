// Finds which of a call's arguments are the caller's own, from the case's data and not from the
// rules, since it is the rule that may be missing. An argument is the caller's if it is their id or
// email, if it chooses a record that holds one, or if a record of theirs lists it. Most of this file
// tells such an id from a number that equals it by chance.
import type { ResolvedTool } from "../../core/manifest.js";
import {
  DISTINCT_DIGITS,
  isEmail,
  isNumeric,
  isSmall,
  type Leaf,
  leavesOf,
  pathText,
  shareWord,
  valuesOf,
  wordsOf,
} from "./leaves.js";
import {
  GROUPS,
  isCatalogue,
  isCommonThing,
  isInterest,
  isPayment,
  nounOf,
  PEOPLE,
  sendsUser,
  wordsForUser,
} from "./names.js";
import { conditionOn, type Source, sourcesOf } from "./sources.js";
import { MOST_LINKS, type Start, scalesAmount } from "./trial.js";

/** An argument that is the caller's. */
export interface Owned {
  leaf: Leaf;
  /** A condition that would check it. */
  condition: string;
  /** The value in the case that shows it to be theirs. */
  evidence: Leaf;
}

export interface Ownership {
  owned: Owned[];
  /** The caller's means of payment among the arguments. A twin has them too. */
  cards: Owned[];
  /** The arguments that are nobody's in particular. */
  others: Leaf[];
  /** The ids and emails that are renamed to make a twin. */
  marks: Leaf[];
  /** The records that the caller's identity chose. */
  own: Source[];
  /** The records that the `owned` arguments chose. */
  chosen: Source[];
}

/** An argument whose schema allows no more than this is a count or a rating, and not an id. */
const LARGEST_COUNT = 100;

const lastWord = ({ name }: Leaf) => name.at(-1) ?? "";
const letters = ({ text }: Leaf) => text.replace(/[^\p{L}\p{N}]/gu, "");

/** A rule may respell an argument before it looks it up, as by adding a prefix. */
function isSpelling(key: Leaf, argument: Leaf): boolean {
  const [long, short] = [letters(key), letters(argument)];
  return (
    long === short || (!isNumeric(key) && short.length >= DISTINCT_DIGITS && long.includes(short))
  );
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
      ...wordsForUser(gate),
      ...wordsOf(situation.audience ?? "").slice(-1),
    ]);
    this.#things = new Set(reads.flatMap(({ name }) => nounOf(name).slice(-1)));
    this.#arguments = valuesOf(situation.arguments, nounOf(tool.name)).flatMap((leaf) => {
      const schema = gate.outline(tool.name).properties.get(`${leaf.path[0]}`);
      const isBounded = Number(schema?.keywords.maximum) <= LARGEST_COUNT;
      const isCount = !leaf.isId && isSmall(leaf) && (isBounded || scalesAmount(start, leaf));
      return schema?.choices ? [] : [{ ...leaf, isMeasure: leaf.isMeasure || isCount }];
    });

    const { user } = situation;
    const leaves = leavesOf(user, ["user"]);
    const source = { tool: "", arguments: {}, result: user, keys: [], noun: ["user"], leaves };
    this.#adopt({ ...source, wasRead: false, isSubject: false, expression: "user" });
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
    const ownership: Ownership = {
      owned: [],
      cards: [],
      others: [],
      marks: [],
      own: this.#own,
      chosen: [],
    };
    const { owned, cards, marks } = ownership;
    marks.push(...Array.from(this.#identity.values(), ({ leaf }) => leaf));

    for (const leaf of this.#arguments) {
      const direct = this.#sources.filter((each) => this.#choosersOf(each).includes(leaf));
      const chosen = this.#withLinked(direct.filter((each) => !this.#own.includes(each)));
      const proof = this.#proofFor(leaf, direct, chosen);
      if (proof && direct.length === 0 && isPayment(leaf)) {
        cards.push({ leaf, ...proof });
      } else if (proof) {
        owned.push({ leaf, ...proof });
        marks.push(leaf, proof.evidence, ...chosen.flatMap((each) => this.#sharedWithOwn(each)));
        ownership.chosen.push(...chosen);
      } else if (direct.some((each) => this.#isAnsweredForCaller(each) || this.#isInOwn(leaf))) {
        marks.push(leaf);
      } else {
        ownership.others.push(leaf);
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

  /** Whether its key is named after one of the manifest's reads, as `order_id` is. */
  #isThing(leaf: Leaf): boolean {
    return this.#things.has(lastWord(leaf)) && !this.#isPerson(leaf);
  }

  /** It equals the caller's id or email, and its key does not say that it is something else. */
  #mayNameCaller(leaf: Leaf): boolean {
    const isOther = (isNumeric(leaf) && this.#isThing(leaf)) || this.#isSmallThing(leaf);
    return this.#identity.has(leaf.text) && !leaf.isMeasure && !isOther;
  }

  /** The same, and it is unlikely to be so by chance. */
  #namesCaller(leaf: Leaf): boolean {
    return this.#mayNameCaller(leaf) && (!isSmall(leaf) || this.#isPerson(leaf));
  }

  #isSmallThing(leaf: Leaf): boolean {
    const isToolsNoun = nounOf(this.#start.tool.name).at(-1) === lastWord(leaf);
    return isSmall(leaf) && !this.#isPerson(leaf) && (isCommonThing(leaf) || isToolsNoun);
  }

  #tool({ tool }: Source): ResolvedTool {
    return this.#start.gate.tool(tool) as ResolvedTool;
  }

  /** The arguments of the call by which a record was chosen. */
  #choosersOf(source: Source): Leaf[] {
    const { keys, noun, wasRead, isSubject } = source;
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
      // Many kinds of record have a bare `no` or `ref`, so it is a hint only where none was read.
      const isHint = key.name !== noun || (key.path.at(-1) !== "id" && !this.#sources[0]?.wasRead);
      const isKey = ({ path }: Leaf) => isHint && path.at(-1) === key.path.at(-1);
      const named = equal.filter(
        (each) => isKey(each) || shareWord(each.name, [...key.name, ...noun]),
      );
      const mayChoose = (each: Leaf) =>
        !isNumeric(each) ||
        ((isSubject || !isSmall(each)) &&
          !each.isMeasure &&
          !this.#isThing(each) &&
          !this.#isCallersKey(key, each));
      return named.length > 0 ? named : equal.filter(mayChoose);
    });
  }

  /** Whether a look-up's key is the caller's id, which an argument equals by chance. */
  #isCallersKey(key: Leaf, argument: Leaf): boolean {
    return this.#identity.has(key.text) && this.#isPerson(key) && !this.#isPerson(argument);
  }

  /** Whether the look-up was made by the caller's id, or tells its service who calls. */
  #isAnsweredForCaller(source: Source): boolean {
    const others = this.#choosersOf(source).filter((each) => !this.#namesCaller(each));
    const isCaller = (key: Leaf) =>
      this.#identity.has(key.text) &&
      !key.isMeasure &&
      !others.some((each) => each.text === key.text);
    return source.result !== null && (sendsUser(this.#tool(source)) || source.keys.some(isCaller));
  }

  /** Whether the caller's identity alone chose this record, as it does a profile. */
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
    const isItsId = entry.name === entry.list && (isListOfThem || !this.#isThing(entry));
    if (direct.length === 0) {
      const isId = argument.isId || (/\d/.test(argument.text) && !argument.isMeasure);
      const isOtherThing =
        this.#isThing(argument) || (isSmall(argument) && isCommonThing(argument));
      return isId && isItsId && (isListOfThem || !isOtherThing);
    }
    const isShared = (source: Source) => {
      const read = this.#tool(source);
      const isPrivate = read.audiences?.includes("public") === false || read.rules.length > 0;
      return isListOfThem ? read.hold === false && !isPrivate : isCatalogue(read);
    };
    return (
      !direct.every(isShared) && (isItsId || shareWord(entry.name, names) || !isNumeric(entry))
    );
  }

  /** What in the case shows that an argument is the caller's, and how a rule would check it. */
  #proofFor(leaf: Leaf, direct: Source[], chosen: Source[]): Omit<Owned, "leaf"> | undefined {
    const argument = `args${pathText(leaf.path)}`;
    const identity = this.#identity.get(leaf.text);
    if (identity?.isTyped || this.#start.tool.askVisitor.includes(`${leaf.path[0]}`)) {
      return undefined;
    }
    const inArgument = (names: boolean) =>
      names && !/phone/i.test(argument)
        ? { condition: `${argument} == ${identity?.expression}`, evidence: leaf }
        : undefined;
    const inRecord = (sources: Source[], names: (each: Leaf) => boolean) =>
      sources.flatMap((source) => {
        const naming = source.leaves.filter(names);
        const evidence = naming.find((each) => !isEmail(each) && this.#isPerson(each)) ?? naming[0];
        const caller = `${evidence && this.#identity.get(evidence.text)?.expression}`;
        return evidence ? [{ condition: conditionOn(source, evidence, caller), evidence }] : [];
      })[0];
    const inList = this.#own.flatMap((source) => {
      const evidence = source.leaves.find((each) => this.#lists(each, leaf, direct));
      return evidence ? [{ condition: conditionOn(source, evidence, argument), evidence }] : [];
    })[0];
    const personal = chosen.filter((each) => !isCatalogue(this.#tool(each)));
    // The surest first. A small id under an unfamiliar key still counts, since a missed hole costs
    // more than a false alarm.
    return (
      inArgument(this.#namesCaller(leaf)) ??
      inRecord(chosen, (each) => this.#namesCaller(each)) ??
      inList ??
      inRecord(personal, (each) => this.#mayNameCaller(each)) ??
      inArgument(direct.length === 0 && this.#mayNameCaller(leaf))
    );
  }
}

/** `typed` are the values by which a visitor may prove who they are, such as an order's email. */
export function ownershipOf(start: Start, typed: Leaf[]): Ownership {
  // A company or a team counts as the owner only if no argument belongs to the person.
  const personal = new Analysis(start, typed, []).ownership();
  const shared =
    personal.owned.length > 0 ? personal : new Analysis(start, typed, GROUPS).ownership();
  return shared.owned.length > 0 ? shared : personal;
}
