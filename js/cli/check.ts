// callgate check
import { buffer } from "node:stream/consumers";
import type { Gate } from "../core/gate.js";
import type { CheckContext, Verdict } from "../core/types.js";
import { FORMATS } from "../core/wire.js";
import type { Format, TurnResult } from "../core/wire-types.js";
import { decodeText, readText } from "../server/config/files/text.js";
import { defineCommand, EXIT, type ExitCode, UsageError, type Values } from "./command.js";
import { readGate } from "./files.js";
import { jsonObject, oneOf, refuseFlags } from "./flags.js";
import { counted, describeProblem, print, printJson } from "./output.js";

const FLAGS = {
  response: { value: "FILE", help: "A provider's saved response, streamed or not." },
  format: { value: "NAME", help: `${FORMATS.join(", ")}. Default: the one that fits.` },
  audience: { value: "NAME", help: "Who is calling. Default: public." },
  user: { value: "JSON", help: "The signed-in user, for rules and http templates." },
  now: { value: "TIME", help: "The time for rules, such as 2030-01-31T09:00:00Z." },
  calls: { value: "JSON", help: "Completed calls by tool name, for rules." },
  stage: { value: "NAME", help: "model (default), or confirmed to include askVisitor values." },
  strict: { help: "The tools were declared strict: null stands for a property left out." },
} as const;

function contextOf(values: Values<typeof FLAGS>): CheckContext {
  const { audience, user, now, calls, stage = "model", strict } = values;
  return {
    audience,
    user: jsonObject("--user", user),
    now,
    calls: jsonObject<Record<string, number>>("--calls", calls),
    stage: oneOf("--stage", stage, ["model", "confirmed"] as const),
    strict,
    explain: true,
  };
}

async function readInput(): Promise<string> {
  return decodeText(await buffer(process.stdin), "The standard input");
}

export function describeVerdict(verdict: Verdict): string[] {
  const { decision, tool, confirmBy, run, repairs, problems } = verdict;
  const place = `runs ${run === "page" ? "in the page" : "on the server"}`;
  const detail = confirmBy ? `once confirmed by ${confirmBy}, ${place}` : place;
  return [
    decision === "deny" ? `deny ${tool}` : `${decision} ${tool} (${detail})`,
    ...repairs.map((repair) => `  repair ${describeProblem(repair)}`),
    ...(repairs.length > 0 ? [`  arguments ${verdict.arguments}`] : []),
    ...problems.map((problem) => `  ${describeProblem(problem)}`),
  ];
}

function readTurn(gate: Gate, format: Format, body: string, context: CheckContext): TurnResult {
  const turn = gate.turn(format, context);
  turn.push(body);
  return turn.end();
}

function formatOf(gate: Gate, body: string): Format {
  const fitting = FORMATS.filter((format) => {
    const { status, calls, text } = readTurn(gate, format, body, {});
    return status === "complete" || calls.length > 0 || text !== "";
  });
  if (fitting[0] === undefined || fitting.length > 1) {
    throw new UsageError(`Say whose response this is, with --format ${FORMATS.join("|")}.`);
  }
  return fitting[0];
}

async function checkResponse(gate: Gate, file: string, values: Values<typeof FLAGS>) {
  const body = file === "-" ? await readInput() : await readText(file);
  const format = values.format ? oneOf("--format", values.format, FORMATS) : formatOf(gate, body);
  const { status, error, text, calls } = readTurn(gate, format, body, contextOf(values));
  if (values.json) {
    printJson({ format, status, error, text, calls });
  } else {
    print(
      `${format} turn, ${status}, ${counted(calls.length, "call")}${error ? `: ${error}` : ""}`,
    );
    print(...calls.flatMap(({ verdict }) => describeVerdict(verdict)));
  }
  const isDenied = calls.some(({ verdict }) => verdict.decision === "deny");
  return status === "complete" && !isDenied ? EXIT.ok : EXIT.found;
}

export const check = defineCommand({
  summary: "Give the verdict on one call, or on each call in a provider's response.",
  usage: ["MANIFEST TOOL [ARGUMENTS]", "MANIFEST --response FILE"],
  operands: [1, 3],
  flags: FLAGS,
  notes:
    'ARGUMENTS is JSON text. "-" in place of it, or of FILE, reads the standard input.\n' +
    "Nothing is run. Exit code 1: a call is denied, or the response is cut off or failed.",

  async run([manifest = "", name, text = "{}"], values): Promise<ExitCode> {
    if ((name === undefined) === (values.response === undefined)) {
      throw new UsageError("Give either a tool's name and its arguments, or --response.");
    }
    const gate = await readGate(manifest);
    if (values.response !== undefined) {
      return checkResponse(gate, values.response, values);
    }
    refuseFlags(values, ["format"], "--response");
    const call = { name: name ?? "", arguments: text === "-" ? await readInput() : text };
    const verdict = gate.check(call, contextOf(values));
    if (values.json) {
      printJson(verdict);
    } else {
      print(...describeVerdict(verdict));
    }
    return verdict.decision === "deny" ? EXIT.found : EXIT.ok;
  },
});
