// Cases that say a message to the model, and expect a call of it or none.
import type { Gate } from "../../core/gate.js";
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Decision } from "../../core/types.js";
import { describePlace, type Place } from "../../server/config/files/source.js";
import { ProviderError } from "../../server/plugins/relay/failure.js";
import { contains, type Fixtures } from "../../testing/fixtures.js";
import { expectTools } from "../files.js";
import type { Reads } from "../reads.js";
import type { Trial, TrialCall, TrialTurn, Visitor } from "../try/trial.js";

export interface MessageCase extends Visitor {
  say: string;
  title?: string;
  records?: Fixtures;
  /** The tool that the model should call, and some of its arguments. */
  name?: string;
  arguments?: object;
  /** The default is any verdict but `deny`. */
  expect?: Decision | "no_call";
}

export interface MessageCaseResult extends Place {
  title: string;
  passed: boolean;
  expected: Pick<MessageCase, "name" | "arguments" | "expect">;
  runs: number;
  passes: number;
  /** What the model did in each run that failed. */
  misses: string[];
}

function argumentsOf({ verdict }: TrialCall): unknown {
  try {
    return parseJson(verdict.arguments);
  } catch {
    return undefined;
  }
}

function isExpected(call: TrialCall, { name, arguments: wanted, expect }: MessageCase): boolean {
  const { tool, decision } = call.verdict;
  const isDecided = expect ? decision === expect : decision !== "deny";
  return tool === name && isDecided && (!wanted || contains(argumentsOf(call), wanted));
}

function describeCall({ name, arguments: text, verdict }: TrialCall): string {
  const why = verdict.problems.map(({ message }) => ` ${message}`).join("");
  return `${name} ${text} (${verdict.decision}${why && ":"}${why})`;
}

/** What the model did, if it was not what was expected. It may first read with other tools. */
async function missOf(trial: Trial, given: MessageCase, reads: Reads): Promise<string | undefined> {
  const seen: TrialCall[] = [];
  let said = "";
  let isMet = false;
  function onTurn({ calls, text }: TrialTurn): boolean {
    seen.push(...calls);
    said = text;
    const others = calls.filter((call) => !isExpected(call, given));
    isMet =
      others.length < calls.length && others.every(({ verdict }) => verdict.effect === "read");
    const isMissed = others.some((call) => !call.outcome || call.verdict.tool === given.name);
    return isMet || isMissed || (!given.name && calls.length > 0);
  }
  await trial.say(given.say, given, onTurn, reads);
  if (isMet) {
    return undefined;
  }
  if (seen.length > 0) {
    return seen.map(describeCall).join(", ");
  }
  return given.name ? `no call, and the reply ${stringifyJson(said.slice(0, 200))}` : undefined;
}

/** Throws on a case that no model could pass, before any is paid for. */
export function checkMessageCase(
  gate: Gate,
  { name, arguments: args, expect }: MessageCase,
  place: Place,
) {
  const at = describePlace(place);
  if ((expect === "no_call") === (name !== undefined) || (args && !name)) {
    throw new Error(`${at}: Expected a case that says a message to have name, or expect: no_call.`);
  }
  expectTools(gate, name === undefined ? [] : [name], at);
}

export async function runMessageCase(
  trial: Trial,
  given: MessageCase,
  place: Place,
  runs: number,
): Promise<MessageCaseResult> {
  const misses: string[] = [];
  for (let run = 0; run < runs; run++) {
    const said = trial.reads.using(given.records, (reads) => missOf(trial, given, reads));
    const miss = await said.catch((error) => {
      // A turn that was cut or filtered is the model's doing. Any other failure is the set-up's.
      if (
        error instanceof ProviderError &&
        ["token_cap", "filtered"].includes(`${error.details.code}`)
      ) {
        return error.message;
      }
      throw error;
    });
    if (miss !== undefined) {
      misses.push(miss);
    }
  }
  const { say, title = say, name, arguments: args, expect } = given;
  const expected = { name, arguments: args, expect };
  const passes = runs - misses.length;
  return { ...place, title, passed: passes === runs, expected, runs, passes, misses };
}

export function describeMessageCase(result: MessageCaseResult): string[] {
  const { title, expected, runs, passes, misses } = result;
  const { name = "no call", arguments: args, expect } = expected;
  const decided = expect && expect !== "no_call" ? `(${expect})` : "";
  const wanted = [name, args && stringifyJson(args), decided].filter(Boolean).join(" ");
  const rate = `${passes}/${runs} passed (${Math.floor((100 * passes) / runs)}%)`;
  return [
    `${describePlace(result)}: ${title}: ${rate}`,
    ...Array.from(new Set(misses), (miss) => `  expected ${wanted}, got ${miss}`),
  ];
}
