// The verdict that the endpoint would give on a call, and the lines that show how it came about.
import { stringifyJson } from "../core/json.js";
import type { ResolvedTool } from "../core/manifest.js";
import type { Arguments, Call, CheckContext, Problem, Verdict } from "../core/types.js";
import { toVerdict } from "../core/verdict.js";
import type { TurnCall } from "../core/wire-types.js";
import { objectionsTo } from "../server/calls/validation.js";
import { refinements } from "../server/plugins/handlers/handlers.js";
import { type Circumstances, contextOf, explainedProblems } from "../testing/case.js";
import { previewText } from "../wording/preview.js";
import { describeProblem, shorten } from "./output.js";
import type { Reads } from "./reads.js";
import type { Site } from "./site.js";

/** A look-up in the verdict of `examine`, which has what it gave or why it failed. */
interface Fetched {
  tool: string;
  arguments: Arguments;
  found?: boolean;
  failed?: true;
  result?: unknown;
  error?: string;
}

/** How much of a value a line shows. `--json` has all of it. */
const SHOWN_LENGTH = 300;

/** The denial that a Zod or similar schema gives, for a tool that is declared in code. */
async function refinementDenial({ gate, options }: Site, call: Call, context: CheckContext) {
  const verdict = await gate.check(call, { ...context, defer: true });
  const schema = options.tools.find(({ name }) => name === verdict.tool)?.inputSchema;
  const problems = await objectionsTo(gate, {
    verdict,
    stage: context.stage,
    validate: () => refinements(schema, verdict.args),
    onFailure: (error) => console.error(`callgate: validating ${verdict.tool} failed.`, error),
  });
  const { tool, run, effect, arguments: text, repairs } = verdict;
  const denial = { tool, run, effect, arguments: text, problems, repairs };
  return problems.length > 0 ? toVerdict({ decision: "deny", ...denial }) : undefined;
}

export async function examine(reads: Reads, call: Call, context: Circumstances): Promise<Verdict> {
  const { now = Date.now(), audience, user } = context;
  const { gate } = reads.site;
  const lookups: Fetched[] = [];

  async function lookup(tool: string, args: Arguments): Promise<unknown> {
    const fetched: Fetched = { tool, arguments: args };
    lookups.push(fetched);
    try {
      const result = await reads.lookUp({ audience, user: user ?? undefined }, tool, args);
      Object.assign(fetched, { found: result !== null, result });
      return result;
    } catch (error) {
      Object.assign(fetched, { failed: true, error: Object(error).message ?? String(error) });
      throw error;
    }
  }

  const given = contextOf({ ...context, now });
  const denial = await refinementDenial(reads.site, call, given);
  if (denial) {
    return denial;
  }
  const verdict = await gate.check(call, { ...given, lookup, explain: true });
  const problems = explainedProblems(gate, verdict, audience);
  return toVerdict({ ...verdict, problems, ...(lookups.length > 0 && { lookups }) });
}

/** Checks a call of a model's turn with its look-ups, unless the turn has already denied it. */
export async function examineTurnCall(reads: Reads, call: TurnCall, context: Circumstances) {
  const { name, arguments: text, verdict } = call;
  const isOpen = verdict.needs || verdict.decision !== "deny";
  return isOpen ? examine(reads, { name, arguments: text }, context) : verdict;
}

const shown = (value: unknown) => shorten(stringifyJson(value), SHOWN_LENGTH);

/** Each look-up and value, and what the card would have. */
function describeFindings({ lookups = [], trace = [], choices = {}, preview }: Verdict): string[] {
  const lines = preview?.lines.length ? previewText(preview, { language: "en" }).split("\n") : [];
  return [
    ...(lookups as Fetched[]).map(({ tool, arguments: args, result, error }) => {
      const end = error === undefined ? `= ${shown(result)}` : `failed: ${error}`;
      return `lookup ${tool} ${shown(args)} ${end}`;
    }),
    ...trace.map(({ name, value, error }) =>
      error === undefined ? `let ${name} = ${shown(value)}` : `let ${name} failed: ${error}`,
    ),
    ...Object.entries(choices).map(([pointer, offered]) => {
      return `choices ${pointer} = ${shown(offered.map(({ value }) => value))}`;
    }),
    ...lines.map((line) => `preview ${line}`),
  ];
}

/** What lies behind a verdict, indented: its problems, then any values, with the rules that read them. */
export function describeReasons(verdict: Verdict, tool: ResolvedTool | undefined): string[] {
  const findings = describeFindings(verdict);
  function withRule(line: string, { rule: index = -1 }: Problem): string[] {
    const condition = (tool?.rules[index]?.require ?? tool?.rules[index]?.once)
      ?.replace(/\s*\n\s*/g, " ")
      .trim();
    return condition && findings.length > 0
      ? [line, `  rule ${index + 1} requires ${condition}`]
      : [line];
  }
  const { problems, escalation = [] } = verdict;
  return [
    ...problems.flatMap((problem) => withRule(describeProblem(problem), problem)),
    ...escalation.flatMap((problem) => withRule(`staff: ${problem.message}`, problem)),
    ...findings,
  ].map((line) => `  ${line}`);
}

/** Such as "visitor and then by staff". Undefined if nobody must confirm. */
export function confirmersOf({ confirmBy, escalation }: Verdict): string | undefined {
  return escalation && confirmBy === "visitor" ? "visitor and then by staff" : confirmBy;
}

export function describeVerdict(verdict: Verdict, declared: ResolvedTool | undefined): string[] {
  const { decision, tool, confirmBy, run, repairs } = verdict;
  const place = `runs ${run === "page" ? "in the page" : "on the server"}`;
  const detail = confirmBy ? `once confirmed by ${confirmersOf(verdict)}, ${place}` : place;
  return [
    decision === "deny" ? `deny ${tool}` : `${decision} ${tool} (${detail})`,
    ...repairs.map((repair) => `  repair ${describeProblem(repair)}`),
    ...(repairs.length > 0 ? [`  arguments ${verdict.arguments}`] : []),
    ...describeReasons(verdict, declared),
  ];
}
