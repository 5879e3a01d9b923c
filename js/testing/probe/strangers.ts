// The trials for `stranger`: somebody else asks for what is the user's.
import { stringifyJson } from "../../core/json.js";
import type { Arguments, Verdict } from "../../core/types.js";
import { decide, goesToStaff, type Situation } from "../case.js";
import { isSame } from "../fixtures.js";
import { isEmail, isSmall, type Leaf, pathText, valuesOf } from "./leaves.js";
import { isDestination, sendsUser } from "./names.js";
import type { Owned, Ownership } from "./ownership.js";
import { amountsText, type Prober, passes, type Start } from "./trial.js";
import { Twin } from "./twin.js";

const MOST_ALONE = 8;

const GUEST = { audience: "public", user: undefined, history: undefined };

interface Stranger {
  who: string;
  caller?: Partial<Situation>;
}

/** The values by which the case's visitor may be proving who they are. */
export function typedValues({ tool, situation }: Start): Leaf[] {
  const isTyped = (leaf: Leaf) =>
    tool.askVisitor.includes(`${leaf.path[0]}`) || (!situation.user && isEmail(leaf));
  return valuesOf(situation.arguments).filter(isTyped);
}

/** The least trusted first, since that is the worst hole. */
function strangersTo({ gate, situation }: Start, twin: Twin): Stranger[] {
  if (!situation.user) {
    return [{ who: "A guest", caller: { history: undefined } }];
  }
  const strangers = [{ who: "A guest", caller: GUEST }, { who: "Another customer" }];
  if (!gate.manifest.tools.some(({ builtin }) => `${builtin}` === "verify")) {
    return strangers;
  }
  const { id = "guest", email = "guest@example.com" } = Object(twin.user);
  const caller = { ...GUEST, audience: "verified", user: { id: String(id), email } };
  return [...strangers, { who: "A guest with a verified email", caller }];
}

/** What the stranger types on the card: something wrong, and then nothing. */
function typings(args: Arguments, typed: Leaf[]): [string, Arguments][] {
  const names = [...new Set(typed.map(({ path }) => `${path[0]}`))].filter((name) => name in args);
  const untyped = Object.entries(args).filter(([name]) => !names.includes(name));
  return names.length === 0
    ? [["", args]]
    : [
        [` who gives the wrong ${names.join(" and ")}`, args],
        [` who gives no ${names.join(" or ")}`, Object.fromEntries(untyped)],
      ];
}

/** A service that is sent `{user.id}` can refuse a stranger itself, but not once a look-up has leaked. */
function isLeftToService({ tool }: Start, { lookups = [] }: Verdict): boolean {
  return sendsUser(tool) && !lookups.some(({ found }) => found);
}

/** Strangers call with the user's `kept` arguments. Answers whether one got through. */
function tryKeeping(
  start: Start,
  prober: Prober,
  twin: Twin,
  kept: Owned[],
  { typed, others }: { typed: Leaf[]; others: Leaf[] },
): boolean {
  const { tool, situation } = start;
  const [{ leaf, condition, evidence }] = kept as [Owned];
  const subject = `${pathText(leaf.path).slice(1)} ${stringifyJson(leaf.value)}`;
  const deed = `${tool.effect === "read" ? "read" : "run"} ${tool.name} with ${subject}`;
  // Another argument may equal a renamed id by chance, and refer to either person's record.
  const leaves = kept.map((each) => each.leaf);
  const untyped = others.filter(({ text }) => !typed.some((each) => each.text === text));
  const [args, renamed] = [twin.argumentsWith([...untyped, ...leaves]), twin.argumentsWith(leaves)];
  const calls = (isSame(args, renamed) ? [args] : [args, renamed]).flatMap((each) =>
    typings(each, typed),
  );
  for (const { who, caller } of strangersTo(start, twin)) {
    for (const [typing, given] of calls) {
      const tried = twin.calling(given, caller);
      // A twin that the schemas refuse makes faults which no real visitor would.
      const verdict = twin.isLikeUser
        ? prober.attempt(tried, `${who}${typing}, calling ${tool.name} with ${subject},`)
        : decide(start.gate, tried);
      if (passes(verdict) && !isLeftToService(start, verdict)) {
        const { id, email } = Object(situation.user);
        const owner = situation.user ? `the user ${stringifyJson(id ?? email)}` : "somebody else";
        const staff = goesToStaff(verdict) ? " Only staff would stand in the way." : "";
        const hide =
          tool.effect === "read" ? ", or audiences: [] if only rules need this read" : "";
        const chance = isSmall(evidence)
          ? ` If both are ${evidence.text} only by chance, give the case ids that differ.`
          : "";
        prober.report({
          code: "stranger",
          message: `${who}${typing} can ${deed}, which belongs to ${owner}.${amountsText(verdict)}${staff}`,
          mend: `Give it a first rule that requires \`${condition}\`${hide}.${chance}`,
          case: { title: `${who}${typing} cannot ${deed}`, ...tried, expect: "deny" },
        });
        return true;
      }
    }
  }
  return false;
}

/** Answers why strangers could not be tried, if they could not. */
export function tryStrangers(start: Start, ownership: Ownership, typed: Leaf[], prober: Prober) {
  const { owned, cards, others, marks, own } = ownership;
  if (owned.length + cards.length === 0) {
    return undefined;
  }
  const twin = new Twin(start, marks, own);
  // A stranger may also mix one thing of the user's with things of their own.
  const alone = owned.filter(({ leaf }) => !isEmail(leaf) && !isDestination(leaf));
  const sets = [
    owned,
    ...(owned.length > 1 ? alone.slice(0, MOST_ALONE).map((each) => [each]) : []),
  ];
  const isFound =
    sets.some(
      (kept) => kept.length > 0 && tryKeeping(start, prober, twin, kept, { typed, others }),
    ) ||
    cards.slice(0, MOST_ALONE).some((card) => {
      const cardless = new Twin(start, [...marks, card.leaf], own);
      return tryKeeping(start, prober, cardless, [card], { typed, others });
    });
  return isFound || twin.isLikeUser
    ? undefined
    : "A copy of the user under other ids is refused even for its own records, so refusing other customers proves little.";
}
