// callgate check
import { buffer } from "node:stream/consumers";
import type { Gate } from "../core/gate.js";
import type { Call, CheckContext } from "../core/types.js";
import { FORMATS } from "../core/wire.js";
import type { Format, TurnResult } from "../core/wire-types.js";
import { Source } from "../server/config/files/source.js";
import { decodeText, readText } from "../server/config/files/text.js";
import type { Circumstances } from "../testing/case.js";
import { caseLines } from "../testing/case-text.js";
import { PAST_CALLS, type PastCalls } from "../testing/fixtures.js";
import { defineCommand, EXIT, type ExitCode, UsageError, type Values } from "./command.js";
import { describeVerdict, examine, examineTurnCall } from "./examine.js";
import { dataOf, expectTools, readFixtures } from "./files.js";
import { CODE_FLAGS, jsonObject, oneOf, RECORD_FLAGS, refuseFlags } from "./flags.js";
import { counted, print, printJson } from "./output.js";
import { Reads } from "./reads.js";
import { readSite } from "./site.js";
import { caseOf } from "./test/cases.js";

const FLAGS = {
  response: { value: "FILE", help: "A provider's saved response, streamed or not." },
  format: { value: "NAME", help: `${FORMATS.join(", ")}. Default: the one that fits.` },
  audience: { value: "NAME", help: "Who is calling. Default: public." },
  user: { value: "JSON", help: "The signed-in user, for rules and http templates." },
  now: { value: "TIME", help: "The time for rules, such as 2030-01-31T09:00:00Z." },
  calls: { value: "JSON", help: "Completed calls by tool name, for rules." },
  stage: { value: "NAME", help: "model (default), or confirmed to include askVisitor values." },
  strict: { help: "The tools were declared strict: null stands for a property left out." },
  history: { value: "JSON", help: "Earlier calls: by tool, a list of { at, args, values }." },
  "as-case": { help: "Print the call, with the records that it read, as a test case." },
  ...RECORD_FLAGS,
  ...CODE_FLAGS,
} as const;

async function circumstancesOf(gate: Gate, values: Values<typeof FLAGS>): Promise<Circumstances> {
  const { audience, user, now, calls, stage = "model", strict } = values;
  const given = new Source("--history", values.history ?? "{}");
  const history = (await dataOf(given, "lists of calls by tool", PAST_CALLS)) as PastCalls;
  expectTools(gate, Object.keys(history), "--history");
  return {
    audience,
    user: jsonObject("--user", user),
    now,
    calls: jsonObject<Record<string, number>>("--calls", calls),
    stage: oneOf("--stage", stage, ["model", "confirmed"] as const),
    strict,
    history,
  };
}

async function readInput(): Promise<string> {
  return decodeText(await buffer(process.stdin), "The standard input");
}

function readTurn(
  gate: Gate,
  format: Format,
  body: string,
  context: CheckContext = {},
): TurnResult {
  const turn = gate.turn(format, { ...context, explain: true });
  turn.push(body);
  return turn.end();
}

function formatOf(gate: Gate, body: string): Format {
  const fitting = FORMATS.filter((format) => {
    const { status, calls, text } = readTurn(gate, format, body);
    return status === "complete" || calls.length > 0 || text !== "";
  });
  if (fitting[0] === undefined || fitting.length > 1) {
    throw new UsageError(`Say whose response this is, with --format ${FORMATS.join("|")}.`);
  }
  return fitting[0];
}

async function checkResponse(reads: Reads, file: string, values: Values<typeof FLAGS>) {
  const { gate } = reads.site;
  const body = file === "-" ? await readInput() : await readText(file);
  const format = values.format ? oneOf("--format", values.format, FORMATS) : formatOf(gate, body);
  const context = await circumstancesOf(gate, values);
  const { history: _history, once: _once, ...known } = context;
  const { status, error, text, calls } = readTurn(gate, format, body, known);
  for (const call of calls) {
    const strict = context.strict ?? format.startsWith("openai-");
    call.verdict = await examineTurnCall(reads, call, { ...context, strict });
  }
  if (values.json) {
    printJson({ format, status, error, text, calls });
  } else {
    print(
      `${format} turn, ${status}, ${counted(calls.length, "call")}${error ? `: ${error}` : ""}`,
    );
    print(...calls.flatMap(({ verdict }) => describeVerdict(verdict, gate.tool(verdict.tool))));
  }
  const isDenied = calls.some(({ verdict }) => verdict.decision === "deny");
  return status === "complete" && !isDenied ? EXIT.ok : EXIT.found;
}

async function checkCall(reads: Reads, call: Call, values: Values<typeof FLAGS>) {
  const { gate } = reads.site;
  const context = await circumstancesOf(gate, values);
  const verdict = await examine(reads, call, context);
  if (values["as-case"]) {
    print(...caseLines(caseOf(gate, verdict, context), values.json ? "json" : "yaml"));
  } else if (values.json) {
    printJson(verdict);
  } else {
    print(...describeVerdict(verdict, gate.tool(verdict.tool)));
  }
  return verdict.decision === "deny" ? EXIT.found : EXIT.ok;
}

export const check = defineCommand({
  summary: "Give the verdict on one call, or on each call in a provider's response.",
  usage: ["MANIFEST TOOL [ARGUMENTS]", "MANIFEST --response FILE"],
  operands: [1, 3],
  flags: FLAGS,
  notes:
    'ARGUMENTS is JSON text. "-" in place of it, or of FILE, reads the standard input.\n' +
    "Only look-ups run, of the tools that --records does not list.\n" +
    "Exit code 1: a call is denied, or the response is cut off or failed.",

  async run([manifest = "", name, text = "{}"], values): Promise<ExitCode> {
    if ((name === undefined) === (values.response === undefined)) {
      throw new UsageError("Give either a tool's name and its arguments, or --response.");
    }
    if (values.response === undefined) {
      refuseFlags(values, ["format"], "--response");
    } else {
      refuseFlags(values, ["as-case"], "a tool's name");
    }
    const site = await readSite(manifest, values);
    const reads = new Reads(site, await readFixtures(site.gate, values.records), "lookups");
    try {
      if (values.response !== undefined) {
        return await checkResponse(reads, values.response, values);
      }
      const call = { name: name ?? "", arguments: text === "-" ? await readInput() : text };
      return await checkCall(reads, call, values);
    } finally {
      await reads.close();
    }
  },
});
