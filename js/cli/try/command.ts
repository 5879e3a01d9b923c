// callgate try
import type { Gate } from "../../core/gate.js";
import { stringifyJson } from "../../core/json.js";
import { defineCommand, EXIT, UsageError } from "../command.js";
import { describeVerdict } from "../examine.js";
import { jsonObject, RECORD_FLAGS, SITE_FLAGS, usualManifest } from "../flags.js";
import { print, printJson } from "../output.js";
import { readSite } from "../site.js";
import type { TrialCall, TrialTurn } from "./trial.js";

function describeCall(
  gate: Gate,
  { name, arguments: text, verdict, outcome }: TrialCall,
): string[] {
  const lines = describeVerdict(verdict, gate.tool(verdict.tool));
  if (outcome) {
    const reasons = outcome.problems?.map(({ message }) => message).join(" ");
    lines.push(`${outcome.status}: ${reasons || stringifyJson(outcome.result)}`);
  } else if (verdict.decision !== "deny") {
    const why =
      verdict.effect === "read" ? "it needs its page, its handler or a person" : "it writes";
    lines.push(`not run: ${why}`);
  }
  return [`call ${name} ${text}`, ...lines.map((line) => `  ${line}`)];
}

function describeTurn(gate: Gate, { text, calls }: TrialTurn): string[] {
  const said = text.trim() ? `reply: ${text.trim()}`.split("\n") : [];
  return calls.length + said.length > 0
    ? [...said, ...calls.flatMap((call) => describeCall(gate, call))]
    : ["The model said nothing."];
}

function tokensOf(turns: TrialTurn[]) {
  const sum = (side: "input" | "output") =>
    turns.reduce((total, { tokens }) => total + tokens[side], 0);
  const isEstimate = turns.some(({ tokens }) => tokens.isEstimate);
  return { input: sum("input"), output: sum("output"), isEstimate };
}

export const tryMessage = defineCommand({
  summary: "Send one message to the model, and show each call, its verdict and the reply.",
  usage: ["[MANIFEST] MESSAGE"],
  operands: [1, 2],
  flags: {
    ...SITE_FLAGS,
    ...RECORD_FLAGS,
    audience: { value: "NAME", help: "Who is writing. Default: public." },
    user: { value: "JSON", help: "The signed-in user." },
  },
  notes:
    "The model is set as for serve. Reads run, and nothing else does. Nothing is journaled.\n" +
    "Exit code 1: a call is denied, or the model never stops calling. 2: the set-up is wrong.",

  async run(operands, values) {
    const message = operands.at(-1) ?? "";
    const manifest = operands.length > 1 ? (operands[0] ?? "") : usualManifest();
    if (message.trim() === "") {
      throw new UsageError("The message is empty.");
    }
    const visitor = { audience: values.audience, user: jsonObject("--user", values.user) };
    const turns: TrialTurn[] = [];
    // Imported here, so that the other commands start quickly.
    const { withTrial } = await import("./setup.js");
    await withTrial(await readSite(manifest, values), values, (trial) =>
      trial.say(message, visitor, (turn) => {
        turns.push(turn);
        if (!values.json) {
          print(...describeTurn(trial.gate, turn));
        }
        return false;
      }),
    );

    const calls = turns.flatMap((turn) => turn.calls);
    const isAnswered = turns.at(-1)?.calls.length === 0;
    const tokens = tokensOf(turns);
    if (values.json) {
      const reply = turns
        .map(({ text }) => text.trim())
        .filter(Boolean)
        .join("\n\n");
      printJson({ calls, reply, tokens });
    } else {
      print(
        ...(isAnswered ? [] : ["The model was still calling tools at limits.turnsPerMessage."]),
        `tokens: ${tokens.input} in, ${tokens.output} out${tokens.isEstimate ? " (estimated)" : ""}`,
      );
    }
    const isDenied = calls.some(({ verdict }) => verdict.decision === "deny");
    return isAnswered && !isDenied ? EXIT.ok : EXIT.found;
  },
});
